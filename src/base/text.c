#include "base/text.h"

#include "base/buf.h"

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
