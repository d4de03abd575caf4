#include "inject/probe/word.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *past_gap(const char *gap)
{
    const char *const end = strchrnul(gap, *WORD_GAP_END);
    return end + (*end != '\0');
}

static char *without_spaces(const char *text)
{
    char *const copy = mem_strdup(text), *end = copy;

    for (; *text; text++)
        if (*text != ' ')
            *end++ = *text;
    *end = '\0';
    return copy;
}

/* The first piece of a pattern must start the text and the last must end it. Each of the others
 * is best put as early as it fits. */
static bool fits(const char *pattern, const char *text)
{
    size_t length = strcspn(pattern, WORD_GAP);
    const char *const end = text + strlen(text);

    if (!pattern[length] || strncmp(pattern, text, length) != 0)
        return text_is(pattern, text);
    for (const char *at = text; at; at = memmem(at, (size_t)(end - at), pattern, length)) {
        at += length;
        pattern = past_gap(pattern + length);
        length = strcspn(pattern, WORD_GAP);
        if (!pattern[length])
            return text_ends(at, pattern);
    }
    return false;
}

bool word_may_be(const char *pattern, const char *text)
{
    char *const tight_pattern = without_spaces(pattern), *const tight_text = without_spaces(text);
    const bool may = fits(tight_pattern, tight_text);

    free(tight_pattern);
    free(tight_text);
    return may;
}

bool word_is_variable(const char *word, const char *name, size_t length)
{
    return *word == *WORD_GAP && strncmp(word + 1, name, length) == 0 &&
           text_is(word + 1 + length, WORD_GAP_END);
}

bool word_has_text(const char *word)
{
    while (*word == *WORD_GAP)
        word = past_gap(word);
    return *word != '\0';
}
