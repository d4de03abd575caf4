/* The project's own files, whether or not a unit reads them. */
#ifndef QUERY_PROJECT_H
#define QUERY_PROJECT_H

#include "record/selection.h"

/* Returns their absolute paths, sorted: the files that git tracks, in submodules too, or outside
 * git all that are not hidden. They are sought in the lowest folder of the checkout that holds the
 * tree and its units' sources. with_untracked adds the sources and headers that are new to git. */
struct strvec project_files(const struct selection *selection, bool with_untracked);
/* Appends the absolute path of each file under a folder that is neither hidden nor in out. */
void project_add_visible(const char *folder, const char *out, struct strvec *paths);
/* Tells whether a path is that of a source or a header, by its suffix. */
bool project_is_code(const char *path);
/* Tells whether --exclude leaves an absolute path out. A glob with a slash starts at the top of the
 * tree or of its checkout; one without fits a name at any depth. A folder stands for all in it. */
bool project_excludes(const struct strvec *globs, const struct config *config, const char *path);

#endif
