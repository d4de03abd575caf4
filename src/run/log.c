#include "run/log.h"

#include "base/buf.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/unprefix.h"
#include "inject/wire/tool.h"
#include "lang/cc/language.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINES_SHOWN = 8, MOST_LINE_BYTES = 300 };

/* make's own errors have this in every language. */
static const char error_mark[] = "*** ";

/* make reports an error after the command's messages. Ninja does so before them: this line is
 * followed by the command itself. */
static const char ninja_mark[] = "FAILED: ";

static bool is_makes_error(const char *line)
{
    return strstr(line, error_mark) && strstr(line, "make") && !strstr(line, "(ignored)");
}

/* Cuts between words, since a part of a secret would not be concealed. */
static char *shortened(const char *line)
{
    int length = MOST_LINE_BYTES;

    if (strlen(line) <= MOST_LINE_BYTES)
        return mem_strdup(line);
    while (length > 0 && !strchr(" \t", line[length - 1]))
        length--;
    return mem_format("%.*s...", length, line);
}

/* Reads the last lines or, with to_error, those around the first error. */
static void read_lines(const struct session *session, bool to_error, struct strvec *lines)
{
    FILE *const log = fopen(path_join(session->stage, "make.log"), "re");
    char *ring[LINES_SHOWN] = {0}, *line = NULL;
    size_t count = 0, capacity = 0, end = SIZE_MAX;

    while (log && count < end && getline(&line, &capacity, log) > 0) {
        line[strcspn(line, "\r\n")] = '\0';
        unprefix_text(session, line);
        free(ring[count % LINES_SHOWN]);
        ring[count++ % LINES_SHOWN] = shortened(line);
        if (to_error && is_makes_error(line))
            end = count;
        else if (to_error && end == SIZE_MAX && text_after(line, ninja_mark))
            end = count + LINES_SHOWN - 1;
    }
    for (size_t i = count > LINES_SHOWN ? count - LINES_SHOWN : 0; i < count; i++)
        strvec_adopt(lines, ring[i % LINES_SHOWN]);
    free(line);
    if (log)
        fclose(log);
}

static char *indented(const struct strvec *lines)
{
    return lines->count > 0 ? mem_format("\n  %s", strvec_join(lines, "\n  ")) : mem_strdup("");
}

/* Tells whether one of the lines is a command that gives a source to that program. */
static bool is_given_source(const struct strvec *lines, const char *program)
{
    bool found = false;

    for (size_t i = 0; i < lines->count; i++) {
        struct strvec words = {0};
        strvec_split(&words, lines->items[i], " \t");
        for (size_t w = 0; w < words.count && strvec_has(&words, program); w++)
            found |= language_is_source(words.items[w]) && strvec_has(&words, "-c");
        strvec_free(&words);
    }
    return found;
}

/* The shell and make both say "NAME: not found", or the like, for a program that they lack. That
 * says it all, unless the program is a compiler. */
static const char *advise(const struct session *session, const struct strvec *lines)
{
    const char *const last = lines->items[lines->count - 1];

    if (!text_ends(last, " 127") && !text_ends(last, " 126"))
        return "";
    for (size_t i = lines->count - 1; i-- > 0;) {
        struct strvec pieces = {0};
        strvec_split(&pieces, lines->items[i], ":");
        const char *const name = pieces.count > 2 ? pieces.items[pieces.count - 2] + 1 : " ";
        if (!strchr(name, ' ') &&
            (tool_identify(session, name).kind == TOOL_COMPILER ||
             (text_ends(name, "cc") && !text_ends(name, "yacc")) || is_given_source(lines, name)))
            return mem_format("\nThat compiler is missing or cannot run. Install it, or give it a "
                              "profile: gmpp run --compiler %s=PROFILE",
                              text_quoted(path_base(name)));
    }
    return "";
}

const char *log_complaint(const struct session *session)
{
    struct strvec lines = {0};

    read_lines(session, true, &lines);
    const char *const last = lines.count > 0 ? lines.items[lines.count - 1] : "";
    return is_makes_error(last) && !strstr(last, "*** [") ? strstr(last, error_mark) : "";
}

char *log_failure(const struct session *session, int status)
{
    struct strvec lines = {0};

    read_lines(session, true, &lines);
    const char *const error = lines.count == 1 ? strstr(lines.items[0], error_mark) : NULL;
    if (error && text_after(lines.items[0], "make: "))
        return mem_format("make failed: %s", error + strlen(error_mark));
    return mem_format("%s failed with status %d%s%s%s", session->builder, status,
                      lines.count > 0 ? ":" : "", indented(&lines),
                      lines.count > 0 ? advise(session, &lines) : "");
}

char *log_tail(const struct session *session)
{
    struct strvec lines = {0};

    read_lines(session, false, &lines);
    return indented(&lines);
}
