/* Brings a record up to date without running the build, when only what compilers read has changed.
 * The changed units are preprocessed again, and find the build's own files as recorded. */
#ifndef RUN_REFRESH_H
#define RUN_REFRESH_H

#include "base/jobs.h"
#include "inject/watch/watch.h"
#include "record/config.h"

/* Runs a recorded unit's own command on the tree as it is now; 0 for epoch is the present time.
 * Returns NULL or, if it cannot be started, a message to free. */
typedef char *refresh_replay(const struct unit *unit, int64_t epoch, struct rerun *rerun);

/* Does that for a configuration of an output folder, and publishes it. False, with nothing changed,
 * if only the build can tell what a fresh run would give. The caller must not hold the record. */
bool refresh_config(const char *out, const char *name, const struct jobs *jobs,
                    refresh_replay *replay);

#endif
