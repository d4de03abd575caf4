/* Recipes have the user's own permissions, with one exception. No build can work in a tree that
 * the user cannot write at all, so the sandbox of such a tree is made writable. */
#ifndef SANDBOX_RIGHTS_H
#define SANDBOX_RIGHTS_H

#include <stdbool.h>
#include <sys/stat.h>

/* Tells whether the user cannot write in a folder. Ask before entering a user namespace. */
bool rights_read_only(const char *folder);
/* Lets the owner write all that is below a folder of the sandbox. */
void rights_unlock(const char *folder);
/* Returns the mode that gives the owner of a copy the rights that the user has over path. */
mode_t rights_for_copy(const char *path, const struct stat *status);

#endif
