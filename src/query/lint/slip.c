/* Tries each name that is one edit away. In a short part, or one that other names have too, an edit
 * more likely makes another word than a mistake. */
#include "query/lint/slip.h"

#include "base/mem.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST_NAME = 5, LONGEST_NAME = 100, SHORT_PART = 3, LONG_PART = 5, COMMON_PART = 8 };

struct search {
    const struct speller *speller;
    const char *name;
    char *found;
    bool is_in_family; /* several names differ from it in one and the same letter */
};

/* A run of letters. */
struct part {
    size_t start, length;
};

static bool is_letter(char byte)
{
    return isalpha((unsigned char)byte);
}

/* Returns the run that holds a place, or ends just before it. */
static struct part part_at(const char *name, size_t at)
{
    struct part part = {at, 0};

    while (part.start > 0 && is_letter(name[part.start - 1]))
        part.start--;
    while (is_letter(name[part.start + part.length]))
        part.length++;
    return part;
}

static char *spell(const char *name, struct part part)
{
    char *const text = mem_strndup(name + part.start, part.length);

    for (char *at = text; *at; at++)
        *at = (char)toupper(*at);
    return text;
}

void slip_learn(struct speller *speller, const char *name)
{
    for (size_t at = 0; name[at];) {
        const struct part part = part_at(name, at);
        size_t *const count =
            map_value(map_adopt(&speller->parts, spell(name, part)), sizeof *count);
        ++*count;
        at += part.length + (name[at + part.length] != '\0');
    }
}

/* Returns how many names have the part that is at a place of this one. */
static size_t popularity(const struct speller *speller, const char *name, size_t at)
{
    char *const text = spell(name, part_at(name, at));
    const size_t *const known = map_get(&speller->parts, text);
    const size_t count = text_among(text, "USE HAS") ? COMMON_PART : known ? *known : 0;

    free(text);
    return count;
}

/* Tells whether a text has a name's part elsewhere, as in a call of lstat under HAVE_LSTAT. An
 * #if does not count, since a slip may have been copied. */
static bool is_word_of(const char *text, const char *name, struct part part)
{
    char *const word = spell(name, part);
    const char *at = text;

    for (; at && (at = strcasestr(at, word)); at++) {
        const char *const line = text_line_start(text, at);
        if ((at == text || !is_letter(at[-1])) && !is_letter(at[part.length]) &&
            !(*line == '#' && text_after(line + strspn(line, "# \t"), "if")) &&
            ((size_t)(at - text) < part.start || !text_after(at - part.start, name)))
            break;
    }
    free(word);
    return at != NULL;
}

/* Tries the name with `removed` bytes at a place replaced by some others. True if that is a name,
 * and at least that many have the part that it gets. */
static bool try_edit(struct search *search, size_t at, size_t removed, const char *put,
                     size_t least)
{
    char other[LONGEST_NAME + 2];

    stpcpy(stpcpy(mempcpy(other, search->name, at), put), search->name + at + removed);
    if (text_is(other, search->name) ||
        !search->speller->accepts(other, search->speller->context) ||
        popularity(search->speller, other, at) < least)
        return false;
    if (!search->found)
        search->found = mem_strdup(other);
    return true;
}

/* Two letters that are swapped, or one that is doubled, are the surest slips. */
static void try_pair(struct search *search, size_t at)
{
    const char *const name = search->name, *const pair = name + at;
    const struct part part = part_at(name, at);
    const bool is_converter = part.length == SHORT_PART && (text_after(name + part.start, "ADC") ||
                                                            text_after(name + part.start, "DAC"));

    if (is_letter(pair[0]) && is_letter(pair[1]) && part.length >= SHORT_PART && !is_converter &&
        popularity(search->speller, name, at) == 0)
        try_edit(search, at, 2, (char[]){pair[1], (char)(pair[0] == pair[1] ? 0 : pair[0]), '\0'},
                 0);
}

/* Things are counted with a last letter, as in PORTA and GYROX, and RX goes with TX. */
static bool are_alternatives(const char *at, char other, bool is_last)
{
    const int a = toupper(*at), b = toupper(other);

    return (is_last && ((a <= 'K' && b <= 'K') || (a >= 'X' && b >= 'X'))) ||
           (toupper(at[1]) == 'X' && strchr("RT", a) && strchr("RT", b));
}

/* In a part that no other name has, tries a letter fewer, one more, and another. A short one must
 * become a common one. In a part that others have too, only an inner letter may come or go. */
static void try_letter(struct search *search, size_t at)
{
    const char *const name = search->name;
    const struct part part = part_at(name, at);
    const size_t end = part.start + part.length;
    const bool is_new = part.length > 1 && popularity(search->speller, name, at) == 0 &&
                        !is_word_of(search->speller->text, name, part);
    const bool is_inner = at > part.start && at < end;
    const bool is_negation = at == part.start && name[at] == 'N'; /* as in NDEBUG */
    const bool may_count = at + 1 == end && part.start > 0 && part.length <= LONG_PART;
    const size_t least = part.length > SHORT_PART ? 0 : COMMON_PART;
    unsigned added = 0, replaced = 0;

    if (at < end && !is_negation &&
        (is_new || (is_inner && at + 1 < end && part.length >= LONG_PART)))
        try_edit(search, at, 1, "", least);
    for (char put[2] = {islower((unsigned char)name[part.start]) ? 'a' : 'A'}; is_letter(*put);
         ++*put) {
        if (is_new || (is_inner && part.length > SHORT_PART))
            added += try_edit(search, at, 0, put, part.length < SHORT_PART ? COMMON_PART : 0);
        if (is_new && at < end && !are_alternatives(name + at, *put, may_count))
            replaced += try_edit(search, at, 1, put, least);
    }
    search->is_in_family |= added > 1 || replaced > 1;
}

static void try_signs(struct search *search, size_t at)
{
    static const char alike[] = "O0I1l1";
    const char *const name = search->name;
    const bool is_inside = at > 0 && name[at] && strspn(name, "_") < at;

    if (is_inside && name[at] == '_' && name[at + strspn(name + at, "_")] &&
        !(isdigit((unsigned char)name[at - 1]) && isdigit((unsigned char)name[at + 1])))
        try_edit(search, at, 1, "", 0);
    if (is_inside && !(isdigit((unsigned char)name[at - 1]) && isdigit((unsigned char)name[at])))
        try_edit(search, at, 0, "_", 0);
    if (is_inside && name[at + 1] && is_letter(name[at]) != is_letter(name[at + 1]))
        try_edit(search, at, 2, (char[]){name[at + 1], name[at], '\0'}, 0);
    if (is_letter(name[at]))
        try_edit(search, at, 1, (char[]){(char)(name[at] ^ ('a' - 'A')), '\0'}, 0);
    for (size_t i = 0; alike[i]; i++)
        if (name[at] == alike[i])
            try_edit(search, at, 1, (char[]){alike[i ^ 1], '\0'}, 0);
}

char *slip_find(const struct speller *speller, const char *name)
{
    struct search search = {speller, name, NULL, false};
    const size_t length = strlen(name);

    if (length < SHORTEST_NAME || length > LONGEST_NAME)
        return NULL;
    for (size_t at = 0; at < length; at++)
        try_pair(&search, at);
    if (search.found)
        return search.found;
    for (size_t at = 0; at <= length; at++) {
        try_letter(&search, at);
        try_signs(&search, at);
    }
    if (search.is_in_family)
        free(search.found);
    return search.is_in_family ? NULL : search.found;
}
