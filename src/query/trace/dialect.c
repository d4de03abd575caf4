#include "query/trace/dialect.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "query/trace/survey.h"

/* Units that differ only in their macros, folders and sources have one dialect. */
static char *kind_of(const struct unit *unit)
{
    char *const *const words = unit->preprocess.items;
    struct buf kind = {0};

    buf_format(&kind, "%s %s", unit->compiler, path_suffix(unit->source));
    for (size_t i = 0; i + 1 < unit->preprocess.count; i++)
        if (!text_after(words[i], "-D") && !text_after(words[i], "-U") &&
            !text_after(words[i], "-I"))
            buf_format(&kind, " %s", words[i]);
    return buf_take(&kind);
}

struct dialect dialect_of(const struct unit *unit)
{
    static struct map known;
    const size_t count = known.count;
    struct dialect *const dialect = map_value(map_adopt(&known, kind_of(unit)), sizeof *dialect);

    if (known.count > count) {
        struct trace trace;
        survey_one(
            unit, NULL,
            &(struct premise){.needs = TRACE_BRANCHES, .takes_failed = true, .is_quiet = true},
            &trace);
        *dialect = trace.dialect;
        trace_free(&trace);
    }
    return *dialect;
}
