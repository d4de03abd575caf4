/* The programs that read a compiler's outputs, but seldom need the real ones. Each takes the shim
 * and its words, and returns the exit status. */
#ifndef SHIM_READERS_H
#define SHIM_READERS_H

#include "inject/shim/shim.h"

/* nm, objdump, readelf and size. */
int readers_inspect(const struct shim *shim, const struct strvec *words);
/* stat, du and ls. */
int readers_measure(const struct shim *shim, const struct strvec *words);

#endif
