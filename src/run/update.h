/* gmpp update: brings records up to date, doing only what has changed. */
#ifndef RUN_UPDATE_H
#define RUN_UPDATE_H

#include "run/refresh.h"
#include "run/repeat.h"

/* Updates the configurations in how->out that these names or globs match; with none, all of them
 * and the boards that their sweeps lack. Prints a line for each. Returns the exit status. */
int update_run(const struct strvec *names, const struct repeat *how, refresh_replay *replay);

#endif
