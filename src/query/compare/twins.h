/* Boards often differ only in macros that a unit never names. If a patch changes that unit for one
 * of them, it does so for all, and no compiler need run again. A name that is made by pasting would
 * be missed, so this is never used to show that units are the same. */
#ifndef COMPARE_TWINS_H
#define COMPARE_TWINS_H

#include "base/map.h"
#include "query/compare/sides.h"

/* {0} is an empty one. */
struct twins {
    struct map models; /* by a digest of all that twins share */
};

/* Adds a pair whose units differ, with the files that their compilers entered. */
void twins_add(struct twins *twins, const struct unit_pair *pair, const struct file *const *files,
               size_t count);
/* Returns the match of an added pair that differs just as this one will, or NULL. */
const struct match *twins_find(const struct twins *twins, const struct unit_pair *pair);

#endif
