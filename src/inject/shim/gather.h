/* Completes what the watcher saw into all of a unit's lookups. */
#ifndef SHIM_GATHER_H
#define SHIM_GATHER_H

#include "inject/journal/entry.h"
#include "inject/watch/watch.h"
#include "record/fresh.h"

/* Returns what was seen, with the files that the line markers in a file name. */
struct lookups gather_lookups(const struct unit *unit, const struct lookups *seen,
                              const char *marked_path);
/* Returns copies of a recorded unit's lookups, with all their digests. */
struct lookups gather_recorded(const struct unit *unit);
/* Follows the links in their names, which start from directory. With a session, also keeps a copy
 * of each file that the build has changed; fatal if that cannot be written. */
void gather_locate(struct lookups *lookups, const char *directory, struct session *session);
/* Returns the digest that a file of the build's would be kept under; {0} if it is no file. */
struct digest gather_digest(const struct session *session, const char *path);
/* Returns where a running build's processes stand, for the check of freshness. */
struct vantage gather_vantage(const struct session *session);

#endif
