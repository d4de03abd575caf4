/* What a program may learn of a placeholder without opening it through the hook. Any program may
 * go by a file's size, or read it by its own system calls, unless it is known not to. */
#ifndef HOOK_HEED_H
#define HOOK_HEED_H

#include <stdbool.h>
#include <sys/stat.h>

enum heed { HEED_NOTHING, HEED_EXISTENCE, HEED_ALL };

/* Returns what the program of that name heeds of the files that it deals with. */
enum heed heed_of(const char *name, char *const *argv);
/* Tells whether that program is known to do no more than ask for sizes, by calls that we see. */
bool heed_only_measures(const char *name);
/* Called when this process has found a file with that status, and with may_measure if it gets the
 * size. True if that was a placeholder and has been made real, so that it must look again. */
bool heed_found(int folder, const char *path, const struct stat *status, bool may_measure);

#endif
