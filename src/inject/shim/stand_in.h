/* A profile in the place of a compiler that cannot run. */
#ifndef SHIM_STAND_IN_H
#define SHIM_STAND_IN_H

#include "base/buf.h"
#include "inject/shim/shim.h"
#include "lang/cc/invocation.h"

/* Returns the profile that stands in for the tool at *program, or NULL if the tool itself is to
 * run. Then, if nothing is at that path, *program becomes the one of that name on PATH. */
const struct profile *stand_in_choose(const struct session *session, const char **program);
/* Tells whether the text that GNU cpp wrote for a profile is right, given whether cpp passed it.
 * If not, it adds any advice to cpp's messages. */
bool stand_in_review(const struct profile *profile, const char *language, bool passed,
                     const char *text_path, struct buf *messages);
/* Takes a call that makes no unit: -E and -M through GNU cpp, and questions from the profile. A
 * probe passes if it preprocesses. Returns the exit status. */
int stand_in_call(const struct shim *shim, const struct invocation *call);

#endif
