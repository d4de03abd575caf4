/* Recipes have the user's own permissions, with one exception. No build can work in a tree that
 * the user cannot write at all, so the sandbox of such a tree is made writable. */
#ifndef SANDBOX_RIGHTS_H
#define SANDBOX_RIGHTS_H

#include "inject/wire/session.h"

#include <sys/stat.h>

/* Lets the owner write all that is in the sandbox of a read-only tree. */
void rights_unlock(const struct session *session);
/* Returns the mode that gives the owner of a copy the rights that the user has over path. */
mode_t rights_for_copy(const char *path, const struct stat *status);

#endif
