#include "base/text.h"

#include "base/buf.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool text_is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

const char *text_after(const char *text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool text_ends(const char *text, const char *suffix)
{
    const size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && text_is(text + length - tail, suffix);
}

bool text_among(const char *word, const char *list)
{
    const size_t length = strlen(word);

    for (const char *at = list; length > 0 && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

const char *text_skip_bom(const char *text)
{
    const char *const rest = text_after(text, "\xef\xbb\xbf");
    return rest ? rest : text;
}

const char *text_line_start(const char *text, const char *at)
{
    while (at > text && at[-1] != '\n' && at[-1] != '\r')
        at--;
    return at;
}

size_t text_character_start(const char *text, size_t at)
{
    while (at > 0 && (text[at] & 0xc0) == 0x80)
        at--;
    return at;
}

/* Returns the last ":NUMBER" of a place, or NULL. */
static char *number_in(char *place)
{
    char *const colon = strrchr(place, ':');
    return colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")] ? colon : NULL;
}

bool text_cut_line(char *place, unsigned long *line)
{
    if (!number_in(place))
        return false;
    for (int i = 0; i < 2 && number_in(place); i++) {
        *line = strtoul(number_in(place) + 1, NULL, 10);
        *number_in(place) = '\0';
    }
    return true;
}

size_t text_remove_all(char *bytes, size_t length, const char *text)
{
    const size_t skip = strlen(text);
    char *to = skip > 0 && length > 0 ? memmem(bytes, length, text, skip) : NULL;

    if (!to)
        return length;
    const char *const end = bytes + length;
    for (const char *found = to; found < end;) {
        const char *const from = found + skip;
        found = memmem(from, (size_t)(end - from), text, skip);
        found = found ? found : end;
        memmove(to, from, (size_t)(found - from));
        to += found - from;
    }
    return (size_t)(to - bytes);
}

static int class_of(unsigned char letter)
{
    return isdigit(letter) ? 1 : isupper(letter) ? 2 : islower(letter) ? 3 : 0;
}

const char *text_find_key(const char *text, size_t *length)
{
    enum { LEAST_BYTES = 16, LEAST_CHANGES = 6 }; /* stm32f407discovery has four */

    for (; *text; text += *length ? *length : 1) {
        size_t changes = 0;
        for (*length = 0; class_of((unsigned char)text[*length]); ++*length)
            changes += *length > 0 && class_of((unsigned char)text[*length]) !=
                                          class_of((unsigned char)text[*length - 1]);
        if (*length >= LEAST_BYTES && changes >= LEAST_CHANGES &&
            strcspn(text, "0123456789") < *length)
            return text;
    }
    return NULL;
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

const char *text_quoted(const char *word)
{
    struct buf text = {0};

    if (!word[strcspn(word, " \t\n\"'`$&|;<>()[]{}*?!#~\\")])
        return word;
    buf_add_char(&text, '\'');
    for (; *word; word++)
        buf_add_text(&text, *word == '\'' ? "'\\''" : (const char[]){*word, '\0'});
    buf_add_char(&text, '\'');
    return buf_take(&text);
}
