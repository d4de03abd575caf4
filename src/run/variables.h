/* The environment variables that a repeat of a run needs, kept so that no secret is among them.
 * A record has an entry for each variable that was set:
 *
 *     CC=gcc             It is conventional. Or the build names it, and its value is a plain switch
 *                        or is in the record anyway.
 *     TOKEN 5e1f09aa     The build names it, and this is a salted digest of its value.
 *     90ab3c1177e0d2f4   Nothing names it. This hash of its name tells it from one that was set
 * since.
 *
 * A repeat sets the first kind as they were, and takes our values of the others. If it lacks a
 * value of the second kind, it must come to the same commands and generated files, or stop.
 * A secret that the user typed is of the second kind too; see run/withhold.h. */
#ifndef RUN_VARIABLES_H
#define RUN_VARIABLES_H

#include "record/config.h"

/* Sets config's environment from ours, going by its inputs and commands, and takes the secrets out
 * of its request, its stamps and its links' options. Returns NULL, or why this repeat must stop. */
char *variables_record(struct config *config);
/* Puts ${NAME} for each value that config does not keep, in its messages and in a log. False, with
 * errno, if the log could not be written. */
bool variables_conceal(struct config *config, const char *log);
/* Tells whether we have all the variables that a record's build names, as they were, and no new
 * one. */
bool variables_are_same(const struct config *config);
/* Appends the environment for a repeat of a recorded run. */
void variables_restore(const struct config *config, struct strvec *env);

#endif
