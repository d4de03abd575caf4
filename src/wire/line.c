#include "wire/line.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct line line_parse(const char *value)
{
    struct line line = {.target = ""};
    char *rest;

    if (!value)
        return line;
    line.id = strtoll(value, &rest, 10);
    line.flags = (unsigned)strtoul(rest, &rest, 10);
    line.errors = strtoull(rest, &rest, 10);
    line.target = rest + (*rest == ' ');
    return line;
}

void line_format(const struct line *line, char *setting)
{
    snprintf(setting, LINE_BYTES, LINE_VARIABLE "=%" PRId64 " %u %" PRIu64 " %s", line->id,
             line->flags, line->errors, line->target);
}

/* Returns where text has word between the shell's separators, or NULL. */
static const char *find_word(const char *text, const char *word)
{
    static const char separators[] = " \t\n;&|(){}";

    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || strchr(separators, at[-1])) && strchr(separators, at[strlen(word)]))
            return at;
    return NULL;
}

static bool goes_on_after(const char *branch)
{
    return branch && !find_word(branch, "exit") && !find_word(branch, "false") &&
           !find_word(branch, "/bin/false");
}

static bool redirects(const char *text)
{
    for (const char *at = text; (at = strchr(at, '>'));) {
        at += strspn(at, "> \t");
        if (*at != '&' && !text_after(at, "/dev/"))
            return true;
    }
    return false;
}

/* This is no shell parser. A flag that is set by mistake only costs a real compile. */
unsigned line_flags_of(const char *text)
{
    const char *const otherwise = strstr(text, "||");
    unsigned flags = redirects(text) ? LINE_REDIRECTS : 0;

    if (goes_on_after(otherwise) || goes_on_after(find_word(text, "else")))
        flags |= LINE_FORGIVES;
    if (find_word(text, "if") || find_word(text, "until") || strstr(text, "$?") ||
        ((flags & LINE_REDIRECTS) && strstr(text, "&&")))
        flags |= LINE_TESTS;
    return flags;
}

uint64_t line_inode(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_ino : 0;
}
