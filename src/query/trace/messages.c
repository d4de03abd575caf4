#include "query/trace/messages.h"

#include "base/buf.h"
#include "base/mem.h"
#include "base/strvec.h"
#include "base/text.h"

#include <string.h>

static void add_without_colours(struct buf *out, const char *line)
{
    for (const char *escape; (escape = strstr(line, "\033[")); line += *line != '\0') {
        buf_add(out, line, (size_t)(escape - line));
        line = escape + 2 + strspn(escape + 2, "0123456789;");
    }
    buf_add_text(out, line);
}

char *messages_tidy(const char *messages)
{
    struct strvec lines = {0};
    struct buf out = {0};

    strvec_split(&lines, messages, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *const line = lines.items[i], *const words = line + strspn(line, " ");
        if ((words > line && !text_after(words, "from ")) ||
            text_after(line + strspn(line, "0123456789"), " |"))
            continue;
        buf_add_text(&out, out.length ? "\n" : "");
        add_without_colours(&out, line);
    }
    strvec_free(&lines);
    return buf_take(&out);
}

/* As in "a.c:9:10: fatal error: x.h: No such file or directory", where the column is optional. */
struct message_place messages_fatal_place(const char *messages)
{
    const char *const end = messages ? strstr(messages, ": fatal error: ") : NULL;
    struct message_place place = {.is_fatal = end != NULL};
    unsigned long line = 0;

    if (!end)
        return place;
    const char *const start = text_line_start(messages, end);
    place.name = mem_strndup(start, (size_t)(end - start));
    if (text_cut_line(place.name, &line))
        place.line = (uint32_t)line;
    return place;
}

char *messages_first_error(const char *messages)
{
    const char *const error = strstr(messages, "error: ");
    const char *const start = error ? text_line_start(messages, error) : messages;

    return mem_strndup(start, strcspn(start, "\n"));
}
