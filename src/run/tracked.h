/* Which of a sandbox's files are the project's own, and so cannot be carried ones. */
#ifndef RUN_TRACKED_H
#define RUN_TRACKED_H

#include "run/judge/history.h"

/* Adds the files that git tracks to a set. Outside git, adds to the other those that a checkout
 * would have tracked, if that can be told from the build, or the dry run, that has ended. A project
 * counts as outside git if none of its rules' files is tracked, nor any that its units read. */
void tracked_find(const struct history *history, const struct map *read, bool is_dry,
                  struct map *tracked, struct map *unignored);

#endif
