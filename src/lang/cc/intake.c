#include "lang/cc/intake.h"

#include "base/map.h"
#include "base/mem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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

void intake_directives(const char *text, size_t length, bool is_c, struct strvec *included,
                       struct strvec *embedded)
{
    static const char *const starts[] = {".inc", ".INC"};

    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        for (const char *at = text;
             (at = memmem(at, length - (size_t)(at - text), starts[i], strlen(starts[i])));) {
            at += strlen(starts[i]);
            const size_t rest = strncasecmp(at, "bin", 3) == 0    ? 3
                                : strncasecmp(at, "lude", 4) == 0 ? 4
                                                                  : 0;
            char *const line = rest && is_c ? unquoted_line(at + rest) : NULL;
            if (rest)
                add_operand(line ? line : at + rest, rest == 3 ? embedded : included);
            free(line);
        }
    }
}

bool intake_is_any(const char *text, size_t length)
{
    struct strvec names = {0};

    intake_directives(text, length, false, &names, &names);
    intake_directives(text, length, true, &names, &names);
    const bool is_any = names.count > 0;
    strvec_free(&names);
    return is_any;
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
