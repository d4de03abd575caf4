/* What `make -n` tells of carried files, at less cost than another attempt: it gives make's rules,
 * and really remakes the included makefiles. */
#ifndef RUN_DRY_H
#define RUN_DRY_H

#include "run/trial.h"

/* Before any build: if the tree looks built, finds out what dry runs can tell, and returns true.
 * The sandbox is then used up. This only saves an attempt. */
bool dry_foresee(const struct trial *trial);
/* Tries the included makefiles that are yet to be hidden. Returns one of them for which the build
 * must start again, or NULL. */
const struct suspect *dry_try_makefiles(const struct trial *trial, const struct rules *rules);

#endif
