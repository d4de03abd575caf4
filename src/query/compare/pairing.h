/* Sets the items of two lists against each other: by keys or, for the lines of two texts, as a
 * side-by-side diff would show them:
 *
 *     int a;            int a;            same
 *     int b = 1<<2;     int b = 1 << 2;   ignored, if only tokens count
 *     int c;            long c;           changed
 *                       long d;           changed, with no line on the first side
 */
#ifndef COMPARE_PAIRING_H
#define COMPARE_PAIRING_H

#include "lang/syntax/lex.h"
#include "query/render/listing.h"

#define PAIRING_NONE SIZE_MAX
#define PAIRING_FAILURE "cannot run diff (Debian's package diffutils)"

struct line_pair {
    enum line_verdict { LINE_SAME, LINE_IGNORED, LINE_CHANGED } verdict;
    size_t lines[2]; /* an index into each listing, or PAIRING_NONE */
};

struct pairing {
    struct line_pair *items; /* in order; each line of either text is in just one */
    size_t count;
    size_t changed[2]; /* how many of each text's lines are changed */
};

/* The pairs so far, of lists whose order need not be kept. Both arrays are to free. */
struct partners {
    size_t counts[2];
    size_t *of_first; /* for each of the first list's, an index into the second or PAIRING_NONE */
    bool *is_taken;   /* for each of the second's */
};

/* Starts with no pairs, for lists of those lengths. */
struct partners pairing_open_partners(size_t first, size_t second);
/* Pairs the free items that have one key, in order. With no keys, all have. */
void pairing_by_keys(struct partners *partners, char *const *first, char *const *second);
/* Pairs two texts. With a dialect, which may be NULL, only their tokens count. False, leaving the
 * pairing empty, if the diff program cannot be run. */
bool pairing_make(struct pairing *pairing, const struct listing *first,
                  const struct listing *second, const struct dialect *tokens);
/* Frees a pairing. */
void pairing_free(struct pairing *pairing);

#endif
