/* What the card leaves in its memory for the driver to read after a fault. */
#include "mcp.h"

#if GM_DEBUG
volatile struct {
    const char *file;
    gm_u32_t line;
    const char *reason;
} debug_last_words;

void debug_halt(const char *file, gm_u32_t line, const char *reason)
{
    debug_last_words.file = file;
    debug_last_words.line = line;
    debug_last_words.reason = reason;
    for (;;)
        LANAI_SET_LED(1);
}
#endif

#if GM_TRACE
struct record {
    const char *what;
    gm_u32_t value;
    gm_u32_t time;
} debug_records[LANAI_SRAM_LEN / 1024];

void debug_trace(const char *what, gm_u32_t value)
{
    static gm_u32_t count;
    struct record *record = &debug_records[count++ % GM_COUNT(debug_records)];

    record->what = what;
    record->value = value;
    record->time = lanai.clock;
}
#endif
