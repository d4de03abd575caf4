/* GCC takes `-include pch/app` from pch/app.gch even if there is no pch/app, but its -E does not.
 * So such a header is supplied, as one line that includes the one that was precompiled. */
#ifndef SHIM_PCH_H
#define SHIM_PCH_H

#include "inject/shim/shim.h"
#include "lang/cc/invocation.h"

/* Remembers the source, if the call precompiles a header. */
void pch_remember(const struct shim *shim, const struct invocation *call);
/* Supplies each header that the call names with -include, and that exists only precompiled. */
void pch_supply(const struct shim *shim, const struct invocation *call);

#endif
