/* A private copy has links in the place of what lies around the tree. `find ../lib`, `cp -r` and
 * `tar` follow no link, so to them these must look like the things that they stand for. */
#ifndef HOOK_MIRROR_H
#define HOOK_MIRROR_H

#include <stdbool.h>

/* Tells whether path is such a link. If so, real gets its target, of PATH_MAX bytes at most. */
bool mirror_find(int folder, const char *path, char *real);
/* Does as openat, but passes such a link in spite of O_NOFOLLOW, and comes back by "..". */
int mirror_open(int folder, const char *path, int flags, unsigned mode);

#endif
