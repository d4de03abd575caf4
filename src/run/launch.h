/* Runs the user's build under the hook. */
#ifndef RUN_LAUNCH_H
#define RUN_LAUNCH_H

#include "inject/wire/session.h"
#include "run/builder.h"

/* Runs the builder in folder, appends its output to the stage's make.log, and ends what it leaves
 * running. Returns its exit status. */
int launch_build(const struct request *request, struct session *session,
                 const struct builder *builder, const char *folder);
/* The same, with its output in the file at log_path, and never on the screen. */
int launch_aside(const struct request *request, struct session *session,
                 const struct builder *builder, const char *folder, const char *log_path);

#endif
