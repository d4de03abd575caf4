/* Has the shim build the real things behind placeholders, and waits for it. */
#ifndef HOOK_DEMAND_H
#define HOOK_DEMAND_H

#include "inject/wire/line.h"

/* Returns the part of an argument that may name a file, as in if=FILE. */
const char *demand_path(const char *word);
/* For all that a program's arguments name, but the absolute path that is spared. */
void demand_arguments(char *const *argv, const struct line *line, const char *spared);
/* Called as this process starts, which may get at its arguments with no call that the hook sees. */
void demand_start(char *const *argv);
/* For an absolute path that this process is about to use. */
void demand_file(const char *path);

#endif
