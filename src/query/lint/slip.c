/* Tries each name that is one edit away. In a short part, or one that other names have too, an edit
 * more likely makes another word than a mistake. */
#include "query/lint/slip.h"

#include "base/mem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST_NAME = 5, LONGEST_NAME = 100, SHORT_PART = 3, LONG_PART = 5 };

struct search {
    const struct speller *speller;
    const char *name;
    char *found;
    size_t count; /* of the different names found */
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

/* Tries the name with `removed` bytes at a place replaced by some others. */
static void try_edit(struct search *search, size_t at, size_t removed, const char *put)
{
    char other[LONGEST_NAME + 2];

    strcpy(stpcpy(mempcpy(other, search->name, at), put), search->name + at + removed);
    if (strcmp(other, search->name) == 0 || (search->found && strcmp(other, search->found) == 0) ||
        !search->speller->accepts(other, search->speller->context))
        return;
    if (search->count++ == 0)
        search->found = mem_strdup(other);
}

static void try_letters(struct search *search, size_t at)
{
    const char *const name = search->name;
    const struct part part = part_at(name, at);
    char *const text = spell(name, part);
    const bool is_new = !map_find(&search->speller->parts, text);
    const bool is_first = at == part.start, is_past = at == part.start + part.length;
    const bool is_last = at + 1 == part.start + part.length;
    /* At either end of a part, a letter often makes a sibling: GPIOB, NDEBUG, LEDS. */
    const bool is_long = is_new && part.length >= LONG_PART;

    if (!is_past && part.length > SHORT_PART &&
        (is_first || is_last ? is_long || (is_new && name[at] == name[at + 1])
                             : is_new || part.length >= LONG_PART))
        try_edit(search, at, 1, "");
    if (!is_past && name[at + 1] && is_letter(name[at + 1]) && part.length >= SHORT_PART && is_new)
        try_edit(search, at, 2, (char[]){name[at + 1], name[at], '\0'});
    for (char put[2] = {islower((unsigned char)name[part.start]) ? 'a' : 'A'}; is_letter(*put);
         ++*put) {
        if (is_first || is_past ? is_new && part.length + 1 >= LONG_PART
                                : part.length + is_new > SHORT_PART)
            try_edit(search, at, 0, put);
        if (!is_past && is_new && part.length > SHORT_PART + (is_first || is_last) * 2U)
            try_edit(search, at, 1, put);
    }
    free(text);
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
    struct search search = {speller, name, NULL, 0};
    const size_t length = strlen(name);

    for (size_t at = 0; length >= SHORTEST_NAME && length <= LONGEST_NAME && at <= length; at++) {
        try_letters(&search, at);
        try_signs(&search, at);
    }
    /* A name that is near several is one more of a family. */
    if (search.count > 1)
        free(search.found);
    return search.count == 1 ? search.found : NULL;
}
