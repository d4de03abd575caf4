/* Which file each of Ninja's commands makes. Unlike the rest of the hook this allocates, as it may
 * in Ninja, which starts its commands with posix_spawn from its one thread. */
#ifndef HOOK_NINJA_H
#define HOOK_NINJA_H

/* Notes which manifest this Ninja reads. */
void ninja_start(char **argv);
/* Returns the first output of the edge that has that command, or NULL. */
const char *ninja_output(const char *command);

#endif
