/* Tells a rule's compile step from what may be a feature probe, at the time of the call. */
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "cc/invocation.h"
#include "shim/shim.h"

/* Tells whether a call is a probe by its files' names alone. */
bool probe_is_named(const struct shim *shim, const struct invocation *call);
/* Returns the evidence, as in shim/capture.h, for a call with that output. */
unsigned probe_evidence(const struct shim *shim, const struct invocation *call, const char *output);

#endif
