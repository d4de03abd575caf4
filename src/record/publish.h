/* Replaces a configuration's results in an output folder, whole or not at all. */
#ifndef RECORD_PUBLISH_H
#define RECORD_PUBLISH_H

#include "record/folder.h"

/* Completes the stage with a run's configuration, records that in the store, and moves the stage
 * into place. Call it outside the sandbox. Sets config->name to the name that it got in the output
 * folder. Returns NULL, or a message to free. */
char *publish_config(struct config *config, const struct folder *folder);
/* Puts back what a cache or a copy may have dropped from a configuration that is up to date: its
 * links, and its privacy. Returns NULL, or a message to free. */
char *publish_mend(const struct config *config);
/* Returns a number that changes whenever a run publishes in an output folder. */
int64_t publish_last(const char *out);
/* Keeps only the stage's log, as FOLDER_FAILED_LOG; false, with errno, if it cannot. */
bool publish_log(const struct folder *folder);

#endif
