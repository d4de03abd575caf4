/* A profile in the place of a compiler that cannot run. */
#ifndef SHIM_STAND_IN_H
#define SHIM_STAND_IN_H

#include "inject/shim/shim.h"
#include "lang/cc/invocation.h"

/* Returns the profile that stands in for the tool at *program, or NULL if the tool itself is to
 * run. Then, if nothing is at that path, *program becomes the one of that name on PATH. */
const struct profile *stand_in_choose(const struct session *session, const char **program);
/* Takes a call that makes no unit: -E and -M through GNU cpp, and questions from the profile. A
 * probe passes if it preprocesses. Returns the exit status. */
int stand_in_call(const struct shim *shim, const struct invocation *call);

#endif
