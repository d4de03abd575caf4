/* Finds the unit that a goal such as path/file.i means. */
#ifndef STORE_LOOKUP_H
#define STORE_LOOKUP_H

#include "store/config.h"

/* Returns the unit whose object or, failing that, whose source has the goal's path and stem.
 * Fatal, with the choices, if there is none or if several differ. */
const struct unit *lookup_text(const struct config *config, const char *goal);

#endif
