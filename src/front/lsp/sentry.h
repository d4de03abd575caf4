/* A worker remembers what it has read, so it must end when one of those files changes. */
#ifndef LSP_SENTRY_H
#define LSP_SENTRY_H

#include "record/config.h"

/* Notes how a path stands now, before it is read. It may be absent. */
void sentry_watch(const char *path);
/* Does so for an output folder's list of configurations, and for each one's record. */
void sentry_watch_results(const char *out);
/* Does so for all that a configuration's build and compilers looked at. */
void sentry_watch_config(const struct config *config);
/* Tells whether any of those has changed since. */
bool sentry_sees_change(void);

#endif
