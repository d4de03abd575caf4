/* Runs the user's build under the hook. */
#ifndef RUN_LAUNCH_H
#define RUN_LAUNCH_H

#include "run/builder.h"
#include "wire/session.h"

/* Runs the builder in folder, appends its output to the stage's make.log, and ends what it leaves
 * running. Returns its exit status. */
int launch_build(const struct request *request, struct session *session,
                 const struct builder *builder, const char *folder);

#endif
