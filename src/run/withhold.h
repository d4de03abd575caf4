/* Takes the secrets out of what the user typed, and puts our values back for a repeat. Among make's
 * arguments and in MAKEFLAGS, TOKEN=${TOKEN} keeps a secret's place. In the text of --build, the
 * mark ${withheld:TOKEN} does, which no shell's script would have. */
#ifndef RUN_WITHHOLD_H
#define RUN_WITHHOLD_H

#include "record/config.h"

/* Moves each secret of config's request to our environment, where it is treated as any other. */
void withhold_request(struct config *config);
/* Returns the MAKEFLAGS to keep, in which an outer make hands down its own arguments. */
const char *withhold_flags(const struct config *config);
/* Returns a word of a recorded request, with our value if it stands in for a secret. */
const char *withhold_reveal(const char *word);
/* Returns the text of --build, with our value for each mark. */
char *withhold_reveal_build(const char *command);
/* Puts our value in the place of a variable's stand-in, if the MAKEFLAGS of env has one. */
void withhold_reveal_flag(const char *name, struct strvec *env);
/* Returns the name of a secret that was taken out and that we do not have, or NULL. */
const char *withhold_missing(const struct config *config);
/* Tells whether a record is of that request, which still holds its secrets. */
bool withhold_same_request(const struct config *config, const struct strvec *request);

#endif
