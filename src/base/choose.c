#include "base/choose.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NEAR = 8, MOST_COMPARED = 255 };

void choose_matches(const struct strvec *names, const char *wanted, struct strvec *matches)
{
    while (text_after(wanted, "./"))
        wanted += 2;
    if (strvec_has(names, wanted)) {
        strvec_add(matches, wanted);
        return;
    }
    char *const tail = mem_format("/%s", wanted);
    for (size_t i = 0; i < names->count; i++)
        if (text_ends(names->items[i], tail))
            strvec_add(matches, names->items[i]);
    free(tail);
}

/* The edit distance, blind to letter case; 1 where b only holds more than a. */
static size_t distance(const char *a, const char *b)
{
    const size_t width = strnlen(b, MOST_COMPARED);
    size_t row[MOST_COMPARED + 1];

    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < MOST_COMPARED; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            const bool same = tolower((unsigned char)a[i]) == tolower((unsigned char)b[j - 1]);
            const size_t gap = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            const size_t swap = diagonal + !same;
            diagonal = row[j];
            row[j] = swap < gap ? swap : gap;
        }
    }
    return row[width] > 1 && strcasestr(b, a) ? 1 : row[width];
}

static void nearest(const struct strvec *names, const char *wanted, struct strvec *near)
{
    size_t *const distances = mem_alloc(names->count, sizeof *distances);
    const size_t reach = names->count <= MOST_NEAR ? MOST_COMPARED : 3;

    for (size_t i = 0; i < names->count; i++)
        distances[i] = distance(path_base(wanted), path_base(names->items[i]));
    for (size_t far = 0; far <= MOST_COMPARED && (far <= reach || near->count == 0); far++)
        for (size_t i = 0; i < names->count && near->count < MOST_NEAR; i++)
            if (distances[i] == far)
                strvec_add(near, names->items[i]);
    free(distances);
}

/* Returns the message for a name that has not exactly one match, and frees the matches. */
static char *explain(const char *kind, const struct strvec *names, const char *wanted,
                     struct strvec *found)
{
    const bool is_ambiguous = found->count > 1;

    if (!is_ambiguous)
        nearest(names, wanted, found);
    char *const list = strvec_join(found, ", ");
    char *const message =
        is_ambiguous       ? mem_format("more than one %s ends in '%s': %s", kind, wanted, list)
        : found->count > 0 ? mem_format("no %s '%s'; the nearest: %s", kind, wanted, list)
                           : mem_format("no %s '%s'; there is none at all", kind, wanted);
    free(list);
    strvec_free(found);
    return message;
}

static void glob_matches(const struct strvec *names, const char *glob, struct strvec *matches)
{
    while (text_after(glob, "./"))
        glob += 2;
    char *const tail = mem_format("*/%s", glob);
    for (size_t i = 0; i < names->count; i++)
        if (fnmatch(glob, names->items[i], 0) == 0 || fnmatch(tail, names->items[i], 0) == 0)
            strvec_add(matches, names->items[i]);
    free(tail);
}

char *choose_some(const char *kind, const struct strvec *names, const char *wanted,
                  struct strvec *chosen)
{
    struct strvec found = {0};

    choose_matches(names, wanted, &found);
    const bool is_glob = found.count == 0 && strpbrk(wanted, "*?[");
    if (is_glob)
        glob_matches(names, wanted, &found);
    if (found.count == 0 || (found.count > 1 && !is_glob))
        return explain(kind, names, wanted, &found);
    strvec_add_all(chosen, found.items);
    strvec_free(&found);
    return NULL;
}

void choose_expect(const char *kind, const struct strvec *names, const char *wanted)
{
    struct strvec found = {0};

    choose_matches(names, wanted, &found);
    if (found.count != 1)
        diag_fatal("%s", explain(kind, names, wanted, &found));
    strvec_free(&found);
}
