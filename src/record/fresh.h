/* The one check of a record against the tree as it is now. Each name is looked at once in a
 * process, however many units share it. */
#ifndef RECORD_FRESH_H
#define RECORD_FRESH_H

#include "record/config.h"

/* Where a process stands that looks from inside a running build's sandbox. */
struct vantage {
    int64_t start; /* a file that changed later is the build's work */
    const void *context;
    struct digest (*digest)(const void *context,
                            const char *path);               /* as the record would have it */
    bool (*is_fixed)(const void *context, const char *name); /* no build changes that */
};

/* Returns the first of some lookups, whose names start from a folder, that a sandbox does not bear
 * out; or NULL. */
const struct lookup *fresh_first_change(const struct lookups *lookups, const char *directory,
                                        const struct vantage *vantage);
/* Returns where a configuration is to find what is at a path, which may be NULL; NULL if there. */
const char *fresh_elsewhere(const struct config *config, const char *path);
/* Tells whether a lookup would find what it found then. What only the build has never changes. */
bool fresh_lookup(const struct config *config, const struct lookup *lookup);
/* Returns the first of a unit's lookups that would not, or NULL. A replaced compiler is a changed
 * LOOKUP_PROGRAM. */
const struct lookup *fresh_unit_change(const struct unit *unit);
/* Tells whether __DATE__, __TIME__ and __TIMESTAMP__ would give a unit's text again. Queries keep
 * the recorded time, so this is for runs and updates only. */
bool fresh_clock(const struct unit *unit);
/* Returns the path, to free, of something that decided the build's commands and has changed; or
 * NULL. */
char *fresh_build_change(const struct config *config);

#endif
