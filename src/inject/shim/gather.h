/* Gathers a compiler's findings (journal/findings.h), and tells later whether they still hold. */
#ifndef SHIM_GATHER_H
#define SHIM_GATHER_H

#include "inject/journal/findings.h"
#include "inject/watch/watch.h"

/* Makes findings of a unit's sightings, and of the files that the line markers in a file name. */
struct findings gather_findings(const struct unit *unit, const struct sightings *sightings,
                                const char *marked_path);
/* Makes findings of a recorded unit's lookups. They are not located, but have all their digests. */
struct findings gather_recorded(const struct unit *unit);
/* Follows the links in their names, which start from directory. With a session, also keeps a copy
 * of each file that the build has changed; fatal if that cannot be written. */
void gather_locate(struct findings *findings, const char *directory, struct session *session);
/* Returns the digest that a file of the build's would be kept under; {0} if it is no file. */
struct digest gather_digest(const struct session *session, const char *path);
/* Returns the first finding, outside /usr, that the build's files no longer bear out, or NULL. */
const struct finding *gather_first_change(const struct findings *findings, const char *directory,
                                          const struct session *session);

#endif
