#include "inject/gather/clock.h"

#include "base/env.h"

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

static unsigned search(const char *lines, size_t length, bool takes_any, time_t start, time_t end)
{
    const char *const last = lines + length;
    unsigned clock = 0;

    for (const char *at = lines; (at = memchr(at, '"', (size_t)(last - at)));) {
        at++;
        if (has_shape(at, "99:99:99") && (takes_any || was_read_from_clock(at, false, start, end)))
            clock |= UNIT_TIME;
        if (has_shape(at, "aaa _9 9999") &&
            (takes_any || was_read_from_clock(at, true, start, end)))
            clock |= UNIT_DATE;
        if (has_shape(at, "aaa aaa _9 99:99:99 9999"))
            clock |= UNIT_TIMESTAMP;
    }
    return clock;
}

bool clock_may_show(const struct buf *text)
{
    return text->data && search(text->data, text->length, true, 0, 0) != 0;
}

unsigned clock_shown(const struct unit *unit, const char *lines, size_t length, time_t start)
{
    const char *const ours = getenv("TZ"), *const its = env_get(unit->environment.items, "TZ");

    return search(lines, length, strcmp(ours ? ours : "/", its ? its : "/") != 0, start,
                  time(NULL));
}
