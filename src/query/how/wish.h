/* The meanings that a name could have, for a single test to come out another way. */
#ifndef HOW_WISH_H
#define HOW_WISH_H

#include "query/how/guess.h"

/* Returns such bodies for one of the names in a test's expansion, the likeliest first. Where no
 * value is enough by itself, as in A + B > 1, they are a step on the way. One that also suits the
 * other tests of a goal is among them. */
struct strvec wish_find(struct viewpoint viewpoint, const struct clause *test, bool holds,
                        const struct macro_expansion *expansion, const struct macro_name *name,
                        const struct needs *goal);

#endif
