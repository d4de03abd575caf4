/* Runs the user's make under the hook. */
#ifndef RUN_MAKE_H
#define RUN_MAKE_H

#include "run/request.h"
#include "wire/session.h"

/* Returns the path of GNU make. Fatal if there is none that can take the hook, or if the request
 * leaves it no Makefile to read in tree. */
char *make_find(const struct request *request, const char *tree);
/* Runs program in folder, appends its output to the stage's make.log, and ends what it leaves
 * running. Returns its exit status. */
int make_run(const struct request *request, struct session *session, const char *program,
             const char *folder);

#endif
