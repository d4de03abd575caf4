/* Runs the user's build under the hook. */
#ifndef RUN_LAUNCH_H
#define RUN_LAUNCH_H

#include "run/builder.h"
#include "run/judge/history.h"

/* Runs the builder in folder, appends its output to the stage's make.log, and ends what it leaves
 * running. Brings the history up to date, and returns the exit status. */
int launch_build(const struct request *request, struct history *history,
                 const struct builder *builder, const char *folder);
/* The same, with its output thrown away. */
void launch_aside(const struct request *request, struct history *history,
                  const struct builder *builder, const char *folder);

#endif
