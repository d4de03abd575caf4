/* Shows the build a git revision at the checkout's own path, in the sandbox alone. */
#ifndef SANDBOX_REVISION_H
#define SANDBOX_REVISION_H

#include "base/buf.h"
#include "base/strvec.h"
#include "inject/wire/session.h"

/* Returns the commit that a name such as HEAD~2 means in tree's checkout, to free. If there is
 * none, returns NULL and sets *why. */
char *revision_resolve(const char *tree, const char *name, const char **why);
/* Appends the absolute paths that may differ between a commit and tree's checkout, untracked files
 * included, and sets *top to the checkout's top, to free. Returns NULL, or why it cannot. */
const char *revision_changes(const char *tree, const char *commit, char **top,
                             struct strvec *paths);
/* Sets text to a file's contents at a commit; name is from top. Empty if it has no such file. */
void revision_read(const char *top, const char *commit, const char *name, struct buf *text);
/* Makes the sandbox's sources those of a revision. Call it once the overlay or the copy is up, and
 * before setup_share. scratch takes its working files. Returns NULL, or why it cannot be done. */
const char *revision_present(struct session *session, const char *scratch, const char *tree,
                             const char *name);

#endif
