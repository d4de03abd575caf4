/* The environment variables that a repeat of a run needs. A variable is kept if compilers or builds
 * commonly heed it, as with CFLAGS, or if a makefile or script that the build read has its name as
 * a word. One that looks like a secret is never kept. Of the others only a hash of the name is, so
 * that a repeat can tell a variable that has been set since. */
#ifndef RUN_VARIABLES_H
#define RUN_VARIABLES_H

#include "record/config.h"

/* Sets config's environment from ours, going by its inputs. */
void variables_record(struct config *config);
/* Appends the environment for a repeat of the run that recorded these. */
void variables_restore(const struct strvec *recorded, struct strvec *env);

#endif
