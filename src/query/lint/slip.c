/* Tries each name that is one edit away. In a short part, or one that other names have too, an edit
 * more likely makes another word than a mistake. */
#include "query/lint/slip.h"

#include "base/mem.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST_NAME = 5, LONGEST_NAME = 100, SHORT_PART = 3, LONG_PART = 5 };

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
        char *const text = spell(name, part);
        map_add(&speller->parts, text);
        free(text);
        at += part.length > 0 ? part.length : 1;
        at += part.length > 0 && name[at];
    }
}

/* Tries the name with `removed` bytes at a place replaced by some others; true if that is a name.
 */
static bool try_edit(struct search *search, size_t at, size_t removed, const char *put)
{
    char other[LONGEST_NAME + 2];

    memcpy(other, search->name, at);
    snprintf(other + at, sizeof other - at, "%s%s", put, search->name + at + removed);
    if (text_is(other, search->name) || !search->speller->accepts(other, search->speller->context))
        return false;
    if (!search->found)
        search->found = mem_strdup(other);
    return true;
}

/* Things are counted with a last letter, as in PORTA and GYROX, and RX goes with TX. */
static bool are_alternatives(const char *at, char other, bool is_last)
{
    const int a = toupper(*at), b = toupper(other);

    return (is_last && ((a <= 'K' && b <= 'K') || (a >= 'X' && b >= 'X'))) ||
           (toupper(at[1]) == 'X' && strchr("RT", a) && strchr("RT", b));
}

static void try_letters(struct search *search, size_t at, bool is_thorough)
{
    const char *const name = search->name;
    const struct part part = part_at(name, at);
    char *const text = spell(name, part);
    const bool is_new = part.length > 0 && !map_find(&search->speller->parts, text);
    const bool is_past = at == part.start + part.length,
               is_last = at + 1 == part.start + part.length;
    const bool is_inner = at > part.start && !is_past;
    /* A first part, such as USE or the project's name, has no siblings however short it is. */
    const size_t length = part.length + (part.start == 0 && name[part.length] == '_');
    unsigned added = 0, replaced = 0;
    const bool is_converter = text_among(text, "ADC DAC");

    free(text);
    if (!is_thorough) {
        if (is_new && !is_past && !is_last && length >= SHORT_PART && !is_converter)
            try_edit(search, at, 2,
                     (char[]){name[at + 1], (char)(name[at] == name[at + 1] ? 0 : name[at]), '\0'});
        return;
    }
    const bool is_negation = at == part.start && name[at] == 'N'; /* as in NDEBUG */
    if (!is_past && !is_negation &&
        (is_new ? length > SHORT_PART : is_inner && !is_last && length >= LONG_PART))
        try_edit(search, at, 1, "");
    for (char put[2] = {islower((unsigned char)name[part.start]) ? 'a' : 'A'}; is_letter(*put);
         ++*put) {
        if (is_new ? length >= SHORT_PART : is_inner && length > SHORT_PART)
            added += try_edit(search, at, 0, put);
        if (is_new && !is_past && length > SHORT_PART &&
            !are_alternatives(name + at, *put, is_last && part.start > 0 && length <= LONG_PART))
            replaced += try_edit(search, at, 1, put);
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
        try_edit(search, at, 1, "");
    if (is_inside && !(isdigit((unsigned char)name[at - 1]) && isdigit((unsigned char)name[at])))
        try_edit(search, at, 0, "_");
    if (is_inside && name[at + 1] && is_letter(name[at]) != is_letter(name[at + 1]))
        try_edit(search, at, 2, (char[]){name[at + 1], name[at], '\0'});
    if (is_letter(name[at]))
        try_edit(search, at, 1, (char[]){(char)(name[at] ^ ('a' - 'A')), '\0'});
    for (size_t i = 0; alike[i]; i++)
        if (name[at] == alike[i])
            try_edit(search, at, 1, (char[]){alike[i ^ 1], '\0'});
}

char *slip_find(const struct speller *speller, const char *name)
{
    struct search search = {speller, name, NULL, false};
    const size_t length = strlen(name);

    if (length < SHORTEST_NAME || length > LONGEST_NAME)
        return NULL;
    /* Two letters swapped, or one doubled, are the surest slips. */
    for (size_t at = 0; at < length; at++)
        try_letters(&search, at, false);
    if (search.found)
        return search.found;
    for (size_t at = 0; at <= length; at++) {
        try_letters(&search, at, true);
        try_signs(&search, at);
    }
    if (search.is_in_family)
        free(search.found);
    return search.is_in_family ? NULL : search.found;
}
