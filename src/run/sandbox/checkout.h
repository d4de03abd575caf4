/* The git checkout that a tree is a part of. */
#ifndef SANDBOX_CHECKOUT_H
#define SANDBOX_CHECKOUT_H

/* Returns the top of the checkout that holds a resolved folder, to free; NULL if there is none.
 * For a submodule, that is the top of the project that has it. */
char *checkout_top(const char *folder);
/* Returns the folder with the objects and branches of a checkout whose .git is a file that leads
 * elsewhere, as in a linked worktree; otherwise NULL. */
char *checkout_repository(const char *top);

#endif
