/* What a build can learn from git, as digests that are the same however git stores it. */
#ifndef RECORD_REPOSITORY_H
#define RECORD_REPOSITORY_H

#include "base/map.h"
#include "record/config.h"

/* Tells whether a folder that a foreign record in out names is the reader's own: we stand in it, or
 * above it, and then nothing between holds out as well. */
bool repository_is_readers(const char *folder, const char *out);
/* Tells whether git may run in a folder that a record names. Its settings can name any program. */
bool repository_is_trusted(const struct config *config, const char *folder);
/* Returns that folder if git may; fatal if not. */
const char *repository_enter(const struct config *config, const char *folder);

/* Returns that of the ref whose own file would be at path; for a folder, of the packed refs in it.
 */
struct digest repository_ref(const char *path);
/* Returns that of the list of files that git tracks in the checkout that holds a folder. */
struct digest repository_tracked(const char *folder);
/* Returns the set of their absolute paths, and of the folders that they are in. */
const struct map *repository_files(const char *folder);
/* Returns that of all that git could tell of edits and new files. */
struct digest repository_edits(const char *folder);
/* Returns that of whether any tracked file differs from the last commit. */
struct digest repository_dirty(const char *folder);

#endif
