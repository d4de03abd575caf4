/* GNU make's MAKEFLAGS and command line, as far as gmpp must read them. */
#ifndef RUN_MAKEFLAGS_H
#define RUN_MAKEFLAGS_H

#include "base/strvec.h"

/* Returns the MAKEFLAGS for the user's make: what old, which may be NULL, says about the meaning
 * of Makefiles, and the given flags for jobs. */
char *makeflags_for_build(const char *old, const char *jobs);
/* Returns old without its assignments to the variables in a space-separated list. */
char *makeflags_without(const char *old, const char *variables);
/* Appends those of a make's own arguments that give its Makefiles their meaning: -f, -e and the
 * like, and assignments other than to those variables. */
void makeflags_of_command(const struct strvec *argv, const char *variables, struct strvec *words);
/* Appends the files that make's arguments name with -o, which it is not to make again. */
void makeflags_old_files(const struct strvec *words, struct strvec *files);
/* Takes -j and its number out of make's arguments. Returns that number, or NULL. */
const char *makeflags_take_jobs(struct strvec *words);

#endif
