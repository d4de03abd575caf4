#include "lang/cc/intake.h"

#include "base/map.h"
#include "base/mem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const starts[] = {".inc", ".INC"};
static const char blanks[] = " \t\r";

/* Returns the rest of an instruction that is in C's string literals, to free. at is inside one. */
static char *unquoted_line(const char *at)
{
    struct buf line = {0};

    for (; *at && *at != '\n' && !(at[0] == '\\' && at[1] == 'n'); at++) {
        if (*at == '"') {
            for (at++; isspace((unsigned char)*at) || (*at == '#' && at[-1] == '\n');)
                at += *at == '#' ? strcspn(at, "\n") : 1;
            if (*at != '"')
                break;
            continue;
        }
        const bool is_escaped = *at == '\\' && at[1];
        at += is_escaped;
        buf_add(&line, is_escaped && *at == 't' ? " " : at, 1);
    }
    return buf_take(&line);
}

static void add_operand(const char *rest, struct strvec *names)
{
    rest += strspn(rest, blanks);
    const size_t length = *rest == '"'    ? strcspn(++rest, "\"\n")
                          : *rest == '\\' ? strcspn(rest, " \t\r\n,;")
                                          : 0;
    if (length > 0)
        strvec_adopt(names, mem_strndup(rest, length));
}

/* Returns what follows the next .include or .incbin, or NULL. start is ".inc" or ".INC". */
static const char *find_next(const char *at, const char *end, const char *start)
{
    while ((at = memmem(at, (size_t)(end - at), start, strlen(start)))) {
        at += strlen(start);
        const size_t rest = strncasecmp(at, "bin", 3) == 0    ? 3
                            : strncasecmp(at, "lude", 4) == 0 ? 4
                                                              : 0;
        const char *const operand = at + rest + strspn(at + rest, blanks);
        if (rest && (*operand == '"' || *operand == '\\'))
            return at + rest;
    }
    return NULL;
}

/* In a raw string, a quote opens the name. Elsewhere it ends a literal, and another follows. */
static bool is_raw(const char *rest)
{
    rest += strspn(rest, blanks);
    return *rest == '"' && (isalnum((unsigned char)rest[1]) || rest[1] == '.' || rest[1] == '/');
}

void intake_directives(const char *text, size_t length, bool is_c, struct strvec *included,
                       struct strvec *embedded)
{
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        for (const char *at = text; (at = find_next(at, text + length, starts[i]));) {
            char *const line = is_c && !is_raw(at) ? unquoted_line(at) : NULL;
            add_operand(line ? line : at,
                        tolower((unsigned char)at[-1]) == 'n' ? embedded : included);
            free(line);
        }
    }
}

bool intake_is_likely(const char *text, size_t length)
{
    return find_next(text, text + length, starts[0]) || find_next(text, text + length, starts[1]);
}

void intake_words(const char *text, struct strvec *words)
{
    static const char separators[] = " \t\r\n\"',;(){}=\\";
    struct map seen = {0};

    for (size_t length; (length = strcspn(text += strspn(text, separators), separators));
         text += length) {
        char *const word = mem_strndup(text, length);
        if (map_add(&seen, word))
            strvec_add(words, word);
        free(word);
    }
    map_free(&seen);
}

/* Each processor has its own sign for a comment, so the rest of a line with one is kept whole. In a
 * linker script, a slash and a star within a word are part of a pattern. */
char *intake_plain(const char *text, bool is_assembly)
{
    struct buf plain = {0};
    char gap = '\0';

    for (const char *at = text; *at;) {
        const bool starts_line = at == text || gap == '\n';
        const bool starts_word = starts_line || gap || strchr(";{})", at[-1]);
        const char *const comment = at[0] == '/' && at[1] == '*' && (starts_word || is_assembly)
                                        ? strstr(at + 2, "*/")
                                        : NULL;
        if (comment || isspace((unsigned char)*at)) {
            const char *const end = comment ? comment + 2 : at + 1;
            gap = starts_line || memchr(at, '\n', (size_t)(end - at)) ? '\n' : ' ';
            at = end;
        } else if (starts_line && (*at == '#' || *at == '@' || (at[0] == '/' && at[1] == '/'))) {
            at += strcspn(at, "\n");
            gap = '\n';
        } else {
            const bool is_whole = is_assembly && (strchr("#@;!'\"", *at) || !strncmp(at, "//", 2));
            const size_t length = is_whole     ? strcspn(at, "\n")
                                  : *at == '"' ? 1 + strcspn(at + 1, "\"\n")
                                               : 1;
            buf_add(&plain, is_assembly ? &gap : " ", gap && plain.length > 0);
            buf_add(&plain, at, length + (at[0] == '"' && at[length] == '"'));
            at += length + (at[0] == '"' && at[length] == '"');
            gap = '\0';
        }
    }
    return buf_take(&plain);
}
