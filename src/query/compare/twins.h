/* Boards often differ only in macros that a unit never names. If a patch changes that unit for one
 * of them, the model, it does so for its twins, and no compiler need run again. A name that is made
 * by pasting would be missed, so this is never used to show that units are the same. */
#ifndef COMPARE_TWINS_H
#define COMPARE_TWINS_H

#include "base/map.h"
#include "query/compare/sides.h"

/* The files that a unit's compiler entered. */
struct entered {
    const struct file **files;
    size_t count;
};

/* Adds a pair that differs to a map of models, unless that has one like it. */
void twins_add_model(struct map *models, const struct unit_pair *pair,
                     const struct entered sides[2]);
/* Returns the match of a model that differs just as a pair will, or NULL. */
const struct match *twins_find(const struct map *models, const struct unit_pair *pair);

#endif
