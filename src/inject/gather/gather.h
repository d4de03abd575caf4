/* Makes a unit's part of a record from one run of its compiler, for the shim and for gmpp update.
 */
#ifndef GATHER_GATHER_H
#define GATHER_GATHER_H

#include "inject/journal/entry.h"
#include "inject/watch/watch.h"
#include "record/fresh.h"

/* What a compiler has just printed for a unit. */
struct new_text {
    const char *path;
    const char *marked_path; /* the same with line markers, if it has none; or NULL */
    const struct lookups *seen;
    time_t start;
};

/* Fills in what the text tells of the unit, and gives its lookups: what was seen, and the files
 * that line markers name. session is NULL outside a run. False, with errno, if it cannot write. */
bool gather_text(struct unit *unit, const struct new_text *text, const struct session *session,
                 struct lookups *lookups);
/* Puts a unit's messages and depfile in the stage, for a run that uses the unit again. False, with
 * errno, if it cannot. */
bool gather_effects(struct unit *unit, const char *stage, const char *messages,
                    const char *depfile);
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
