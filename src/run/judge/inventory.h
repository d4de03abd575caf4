/* The objects and sources that are in the sandbox after a build, and which of them it dealt with.
 */
#ifndef JUDGE_INVENTORY_H
#define JUDGE_INVENTORY_H

#include "run/judge/history.h"

struct inventory {
    struct strvec objects;     /* each .o file, sorted */
    struct strvec own_objects; /* those that the build may have written; the taker fills this in */
    struct map sources; /* from the stem of a source, "a" for src/a.c, to a strvec of paths */
};

/* Searches the sandbox's first root. */
struct inventory inventory_take(const struct session *session);
/* Tells whether a file is there, and was before the run. */
bool inventory_is_old(const struct session *session, const char *path);
/* Returns the set of files that units read, or failed on. */
struct map inventory_read_paths(const struct history *history);
/* Returns a source from before the run that is not among read, and that an object or archive may
 * have been compiled from; NULL if there is none. It goes by the names of the object, of the
 * archive's members, and of the sources that these record. */
const char *inventory_unread_source(const struct inventory *inventory,
                                    const struct session *session, const struct map *read,
                                    const char *object);
/* Returns an earlier build's object below a folder that this build neither made again nor linked,
 * and whose source no unit read; or NULL. */
const char *inventory_unreached(const struct inventory *inventory, const struct history *history,
                                const char *folder);

#endif
