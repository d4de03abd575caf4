/* Digests of all the tokens that a unit's compiler printed, for telling whether two units are the
 * same program without holding either text.
 *
 * Adding a line above an assert changes a token, since assert uses __LINE__. To prove that nothing
 * else changed, we preprocess again with the macro pinned: -D__LINE__=__LINE__ leaves its name in
 * the text. Two units have only moved if their pinned texts are equal, and their real texts are
 * equal once the tokens that hold a pinned name are masked. The second test catches an #if or a
 * paste that depends on the line. */
#ifndef COMPARE_FINGERPRINT_H
#define COMPARE_FINGERPRINT_H

#include "base/digest.h"
#include "query/trace/trace.h"

/* A token, by its place among the unit's, that holds a pinned name. */
struct mask {
    size_t token;
    bool is_line; /* only its digits may vary */
};

enum { FINGERPRINT_BUCKETS = 64 };

struct fingerprint {
    struct digest tokens;
    /* The tokens with digits, spread over buckets by their hashes: */
    uint64_t sums[FINGERPRINT_BUCKETS];
    uint64_t lines;     /* a bit for each bucket with one that could hold its own line's number */
    struct mask *masks; /* in order */
    size_t mask_count;
    bool takes_files; /* the text may have an .incbin or an .include */
};

/* Appends the options that pin the clock's macros and, if asked, __LINE__. */
void fingerprint_pins(struct strvec *words, bool pins_line);
/* Takes the fingerprint of a trace that has its lines and macros. With relocates, the tree's own
 * path is taken out of strings. With heeds_places, it counts where code stands, if a sanitizer or
 * the like is to report that. pinned is NULL, or the same unit's pinned fingerprint, whose masks
 * then apply. */
struct fingerprint fingerprint_take(const struct trace *trace, bool relocates, bool heeds_places,
                                    const struct fingerprint *pinned);
/* Tells whether two units may differ in a value of __LINE__. */
bool fingerprint_may_have_moved(const struct fingerprint *a, const struct fingerprint *b);
/* Appends text less the path of a configuration's tree or checkout: "/w/fw/a.c" becomes "a.c". */
void fingerprint_relocate(struct buf *out, const char *text, size_t length,
                          const struct config *config);

#endif
