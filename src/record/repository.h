/* What a build can learn from git, as digests that are the same however git stores it. */
#ifndef RECORD_REPOSITORY_H
#define RECORD_REPOSITORY_H

#include "base/digest.h"

/* Returns that of the ref whose own file would be at path; for a folder, of the packed refs in it.
 */
struct digest repository_ref(const char *path);
/* Returns that of the list of files that git tracks in the checkout that holds a folder. */
struct digest repository_tracked(const char *folder);
/* Returns that of whether any of those differs from the last commit. */
struct digest repository_dirty(const char *folder);

#endif
