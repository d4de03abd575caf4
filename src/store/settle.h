/* Holds what a build's compilers found against the user's own tree, once the sandbox is left, and
 * so tells what is the user's from what only the build had. */
#ifndef STORE_SETTLE_H
#define STORE_SETTLE_H

#include "store/config.h"

/* Completes the lookups, whose places are still the names as spelt, and with them the files'
 * digests and the units' keys. */
void settle_config(struct config *config);

#endif
