/* Tells a rule's compile step from what may be a feature probe, at the time of the call. */
#ifndef SHIM_WEIGH_H
#define SHIM_WEIGH_H

#include "cc/invocation.h"
#include "shim/step.h"

/* Tells whether a call is a probe by its files' names alone. */
bool weigh_is_probe(const struct step *step, const struct invocation *call);
/* Returns the evidence, as in record/capture.h, for a call with that output. */
unsigned weigh_call(const struct step *step, const struct invocation *call, const char *output);

#endif
