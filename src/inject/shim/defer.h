/* Puts a step off if any of its inputs is a placeholder, and otherwise runs it. */
#ifndef SHIM_DEFER_H
#define SHIM_DEFER_H

#include "inject/shim/step.h"

/* Leaves a placeholder, and returns the exit status. */
int defer_step(const struct shim *shim, struct step *step);
/* Forces the inputs, runs argv for real, and returns the exit status. */
int defer_run_now(const struct shim *shim, struct step *step, char *const *argv);
/* Puts a link off, unless its signs (probe/probe.h) say that its status matters. */
int defer_link(const struct shim *shim, struct step *step, unsigned signs);
/* Puts the step off if it can wait, and otherwise runs it. */
int defer_or_run(const struct shim *shim, struct step *step, char *const *argv);

#endif
