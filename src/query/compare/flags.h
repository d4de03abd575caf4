/* How the options of two commands differ. */
#ifndef COMPARE_FLAGS_H
#define COMPARE_FLAGS_H

#include "record/config.h"

/* Returns words such as "-O2 -DA became -Os", "added -g" or "reordered", to free; NULL if nothing
 * differs but the names of the source, the outputs and the tree. */
char *flags_difference(const struct unit *first, const struct unit *second);

#endif
