#include "inject/gather/review.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool leaves_string_open(const char *line)
{
    char quote = '\0';

    for (; *line; line++) {
        if (quote && *line == '\\' && line[1])
            line++;
        else if (*line == quote)
            quote = '\0';
        else if (!quote && strchr("\"'", *line))
            quote = *line;
    }
    return quote == '"';
}

static bool has_open_string(const char *text_path)
{
    FILE *const text = fopen(text_path, "re");
    char *line = NULL;
    size_t capacity = 0;
    bool found = false;

    while (text && !found && getline(&line, &capacity, text) > 0)
        found = *line != '#' && leaves_string_open(line);
    free(line);
    if (text)
        fclose(text);
    return found;
}

/* Tells whether cpp missed a header that is named in angle brackets, as a compiler's own are. It
 * says "error: NAME: No such file", and then quotes the line. */
static bool misses_system_header(const char *said)
{
    const char *const end = strstr(said, ": No such file"), *name = end;

    if (!end)
        return strstr(said, "no include path") && strchr(strstr(said, "no include path"), '<');
    while (name > said && name[-1] != ' ')
        name--;
    char *const bracketed = mem_format("<%.*s>", (int)(end - name), name);
    const bool found = strstr(end, bracketed);
    free(bracketed);
    return found;
}

bool review_stand_in(const struct profile *profile, const char *language, bool passed,
                     const char *text_path, struct buf *messages)
{
    const char *const said = messages->length > 0 ? messages->data : "";

    if (passed && text_is(language, "c") && has_open_string(text_path)) {
        buf_add_text(messages, "Today's cpp misreads a string that spans lines. End each of its "
                               "lines with \\n\\, which old compilers take too.\n");
        return false;
    }
    if (!passed && misses_system_header(said))
        buf_format(
            messages,
            "GNU cpp stood in, and reads no host header. If that is one of the compiler's own, add "
            "`include FOLDER` to a copy of %s.\n",
            profile->path);
    return passed;
}
