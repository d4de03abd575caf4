/* cp and install. A copy of a placeholder is a placeholder, as long as it stays in the sandbox. */
#ifndef SHIM_COPIER_H
#define SHIM_COPIER_H

#include "inject/shim/shim.h"

/* Tells the journal what is copied where, and becomes the program. */
_Noreturn void copier_run(const struct shim *shim, const struct strvec *words);

#endif
