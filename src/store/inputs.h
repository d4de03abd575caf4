/* What the build read to decide its commands. */
#ifndef STORE_INPUTS_H
#define STORE_INPUTS_H

#include "store/config.h"

/* Returns the path, to free, by which an input now differs; NULL if it does not. */
char *inputs_change(const struct config *config, const struct input *input);

#endif
