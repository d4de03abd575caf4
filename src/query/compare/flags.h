/* How the options of two commands differ. */
#ifndef COMPARE_FLAGS_H
#define COMPARE_FLAGS_H

#include "record/config.h"

/* Returns words such as "-O2 -DA became -Os", "added -g" or "reordered", to free; NULL if nothing
 * differs but the names of the source, the outputs and the tree. */
char *flags_difference(const struct unit *first, const struct unit *second);
/* The same for two lists of options. */
char *flags_list_difference(const struct strvec *before, const struct strvec *after);
/* Tells whether two units' flags differ in more than the preprocessor's, which tokens stand for. */
bool flags_change_code(const struct unit *first, const struct unit *second);

#endif
