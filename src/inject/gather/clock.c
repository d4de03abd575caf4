#include "inject/gather/clock.h"

#include "base/env.h"
#include "base/pieces.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* In a shape, 'a' is a letter, '9' a digit, and '_' a digit or a space. */
static bool has_shape(const char *text, const char *shape)
{
    for (; *shape; shape++, text++) {
        const int byte = (unsigned char)*text;
        if (*shape == 'a'   ? !isalpha(byte)
            : *shape == '9' ? !isdigit(byte)
            : *shape == '_' ? !isdigit(byte) && byte != ' '
                            : byte != *shape)
            return false;
    }
    return *text == '"' || *text == '\\';
}

/* A literal such as "00:00:00" has the shape too, but is not the time. */
static bool was_read_from_clock(const char *text, bool is_date, time_t start, time_t end)
{
    char expected[sizeof "Jan  1 1970"];
    struct tm parts;

    for (time_t moment = start; moment <= end; moment++) {
        localtime_r(&moment, &parts);
        const size_t length = is_date ? strftime(expected, sizeof expected, "%b %e %Y", &parts)
                                      : strftime(expected, sizeof expected, "%T", &parts);
        if (strncmp(text, expected, length) == 0)
            return true;
    }
    return false;
}

struct search {
    time_t start, end;
    bool is_other_zone;
    unsigned clock;
};

static void search_lines(const char *lines, size_t length, void *context)
{
    struct search *const search = context;
    const char *const last = lines + length;

    for (const char *at = lines; (at = memchr(at, '"', (size_t)(last - at)));) {
        at++;
        if (has_shape(at, "99:99:99") &&
            (search->is_other_zone || was_read_from_clock(at, false, search->start, search->end)))
            search->clock |= UNIT_TIME;
        if (has_shape(at, "aaa _9 9999") &&
            (search->is_other_zone || was_read_from_clock(at, true, search->start, search->end)))
            search->clock |= UNIT_DATE;
        if (has_shape(at, "aaa aaa _9 99:99:99 9999"))
            search->clock |= UNIT_TIMESTAMP;
    }
}

bool clock_may_show(const struct buf *text)
{
    struct search search = {.is_other_zone = true};

    if (text->data)
        search_lines(text->data, text->length, &search);
    return search.clock != 0;
}

void clock_note_text(struct unit *unit, const char *text_path, time_t start, time_t end)
{
    const char *const ours = getenv("TZ"), *const its = env_get(unit->environment.items, "TZ");
    struct search search = {start, end, strcmp(ours ? ours : "/", its ? its : "/") != 0, 0};

    pieces_each(text_path, search_lines, &search);
    unit->clock = search.clock;
    unit->time = unit->clock ? start : 0;
    if (!digest_file(text_path, &unit->text))
        diag_fatal("cannot read %s:", text_path);
}
