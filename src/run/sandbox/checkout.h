/* The git checkout that a tree is a part of. */
#ifndef SANDBOX_CHECKOUT_H
#define SANDBOX_CHECKOUT_H

/* Returns the top of the checkout that holds a resolved folder, to free; NULL if there is none.
 * For a submodule, that is the top of the project that has it. */
char *checkout_top(const char *folder);

#endif
