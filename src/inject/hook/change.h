/* Changes to files that the sandbox does not take. */
#ifndef HOOK_CHANGE_H
#define HOOK_CHANGE_H

#include <stdbool.h>

/* Tells whether the build may change path, which hook_locate has found at located. If not, notes
 * that and sets errno. */
bool change_is_permitted(const char *path, const char *located);

#endif
