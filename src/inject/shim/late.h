/* Runs one step that was put off. force.c sees to its inputs, and to doing it only once. */
#ifndef SHIM_LATE_H
#define SHIM_LATE_H

#include "inject/shim/step.h"

/* Returns where the product of the step with that id and output is kept. */
char *late_result_path(const struct shim *shim, int64_t id, const char *output);
/* Makes a step's product at result. base is the file that the step changes, or NULL. */
bool late_make(const struct shim *shim, struct step *step, const char *result, const char *base);
/* Tells the journal why a step cannot be done, and returns false. */
bool late_stuck(const struct shim *shim, const struct step *step, const char *why);
/* Copies so that a reader sees the old file or the new, never a part. The copy keeps the mode and
 * the times in old, unless that is NULL. */
bool late_copy_over(const char *from, const char *to, const struct stat *old);

#endif
