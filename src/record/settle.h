/* Holds what a build's compilers found against the user's own tree, once the sandbox is left, and
 * so tells what is the user's from what only the build had. */
#ifndef RECORD_SETTLE_H
#define RECORD_SETTLE_H

#include "record/config.h"

/* Completes the lookups, whose places are still the names as spelt, and with them the files'
 * digests and the units' keys. */
void settle_config(struct config *config);

#endif
