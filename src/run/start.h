/* What `gmpp run` does with a request: one build, a compilation database, or a sweep. */
#ifndef RUN_START_H
#define RUN_START_H

#include "run/request.h"

/* Does the run and prints its summary. Returns the exit status. Appends the names of the
 * configurations that it was for. */
int start_run(struct request *request, struct strvec *names);

#endif
