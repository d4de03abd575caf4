/* Finds what make's goals ask for: a run's results, and the unit that path/file.i means. */
#ifndef RECORD_GOAL_H
#define RECORD_GOAL_H

#include "record/config.h"

#include <time.h>

/* Sets *found to the unit whose object or, failing that, whose source has the goal's path and stem.
 * Returns NULL, or a message to free if there is none or if several differ. */
char *goal_find(const struct config *config, const char *goal, const struct unit **found);
/* Returns the name under which a run that began at start left a configuration's results, which may
 * be incomplete and set aside; NULL if it left none. */
const char *goal_find_results(const char *out, const char *config, struct timespec start);

#endif
