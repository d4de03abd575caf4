/* nm, objdump, readelf and size read a compiler's outputs, but seldom need the real ones. */
#ifndef SHIM_READERS_H
#define SHIM_READERS_H

#include "inject/shim/shim.h"

/* Runs one of them with those words, puts it off or leaves it out. Returns the exit status. */
int readers_inspect(const struct shim *shim, const struct strvec *words);
/* Tells whether stdout is a file of this command's alone, which a placeholder may replace. */
bool readers_has_own_file(const struct shim *shim);

#endif
