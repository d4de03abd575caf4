/* The build's own preprocessing: `cc -E` and `cpp`, as for a linker script or a device tree. */
#ifndef SHIM_SCRIPT_H
#define SHIM_SCRIPT_H

#include "inject/shim/shim.h"
#include "lang/cc/invocation.h"

/* Takes a call of cpp apart, as the call of a driver with -E that it amounts to. */
void script_parse_cpp(struct invocation *call, const struct strvec *words);
/* Really runs a call that compiles nothing, and captures its input if that may be a script. Returns
 * the exit status. */
int script_run(const struct shim *shim, const struct invocation *call);

#endif
