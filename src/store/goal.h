/* Finds the unit that a goal such as path/file.i means. */
#ifndef STORE_GOAL_H
#define STORE_GOAL_H

#include "store/config.h"

/* Sets *found to the unit whose object or, failing that, whose source has the goal's path and stem.
 * Returns NULL, or a message to free if there is none or if several differ. */
char *goal_find(const struct config *config, const char *goal, const struct unit **found);

#endif
