/* Turns a judged history into a configuration. */
#ifndef JUDGE_ASSEMBLE_H
#define JUDGE_ASSEMBLE_H

#include "run/judge/history.h"

/* Moves the units and their files into config, whose tree is set, with the user's own paths. Adds
 * the units that failed to its problems too. */
void assemble_config(struct history *history, struct config *config);
/* Returns a path that the build saw as the user knows it, from the tree's top; to free. */
char *assemble_name(const struct session *session, const struct config *config, const char *path);

#endif
