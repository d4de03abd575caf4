/* Where the build's writes are thrown away, and where they are real. All others are refused. */
#ifndef SANDBOX_EXTENT_H
#define SANDBOX_EXTENT_H

#include "run/judge/history.h"

/* Sets the session's roots: first the tree, widened to the git checkout and the project that it is
 * a part of; then the source folder that a configured Makefile names, and other folders of sources.
 * None holds scratch. Notes a read-only tree. */
void extent_choose(struct session *session, const char *tree, const struct strvec *sources,
                   const char *scratch);
/* Lets the build really write to a file or below a folder, which is made if need be. Call it before
 * the sandbox is set up. Fatal on failure. */
void extent_allow(struct session *session, const char *path);
/* Sets the session's layers: the temporary folders and, but for a private copy, the home folder,
 * what is around the tree, and git's common folder. */
void extent_add_layers(struct session *session);
/* Adds to the roots the folders in those layers to which the build has compiled. */
void extent_add_build_folders(const struct history *history);
/* Returns the user's home folder, resolved; NULL if there is none. */
char *extent_home(void);
/* Tells whether a folder holds the tree, the home folder or everybody's temporary files. */
bool extent_is_broad(const struct session *session, const char *folder);

#endif
