/* The meanings that a name could have, for a single test to come out another way. */
#ifndef HOW_WISH_H
#define HOW_WISH_H

#include "query/how/guess.h"

struct wishes {
    struct strvec bodies; /* the likeliest first */
    bool toggles;         /* to be defined if it is not, and undefined if it is */
};

/* Returns them for one of the names in a test's expansion. Where no value is enough by itself, as
 * in A + B > 1, they are a step on the way. One that also suits the other tests of a goal is among
 * them. */
struct wishes wish_find(struct viewpoint viewpoint, const struct clause *test, bool holds,
                        const struct macro_expansion *expansion, const struct macro_name *name,
                        const struct needs *goal);

#endif
