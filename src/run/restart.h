/* An attempt starts in the quickest way. This decides from its history whether that could have
 * changed a text, so that the next attempt must take a safer way. */
#ifndef RUN_RESTART_H
#define RUN_RESTART_H

#include "run/judge/history.h"

/* Returns why the build must be run with one job, or NULL. status is that of its first pass, which
 * is all that the history may hold: the others rewrite files on purpose. */
const char *restart_serially(const struct history *history, int status);
/* Returns why the build must be run with real compiles, or NULL. The history must be judged.
 * What turns out to have been a probe ceases to be a unit. */
const char *restart_compiling(struct history *history, int status);

#endif
