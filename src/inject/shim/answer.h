/* What a profile says for an absent compiler, in calls that make no unit. */
#ifndef SHIM_ANSWER_H
#define SHIM_ANSWER_H

#include "inject/shim/shim.h"
#include "lang/cc/invocation.h"

/* Answers -E and -M through GNU cpp, and questions from the profile. Takes a probe to pass if it
 * preprocesses. Returns the exit status. */
int answer_call(const struct shim *shim, const struct invocation *call);

#endif
