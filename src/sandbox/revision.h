/* Shows the build a git revision at the checkout's own path, in the sandbox alone. */
#ifndef SANDBOX_REVISION_H
#define SANDBOX_REVISION_H

#include "wire/session.h"

/* Returns the commit that a name such as HEAD~2 means in tree's checkout, to free. If there is
 * none, returns NULL and sets *why. */
char *revision_resolve(const char *tree, const char *name, const char **why);
/* Makes the sandbox's sources those of a revision. Call it once the overlay or the copy is up, and
 * before setup_share. scratch takes its working files. Returns NULL, or why it cannot be done. */
const char *revision_present(const struct session *session, const char *scratch, const char *tree,
                             const char *name);

#endif
