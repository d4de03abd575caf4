/* Writes a configuration's record. */
#ifndef RECORD_SAVE_H
#define RECORD_SAVE_H

#include "record/config.h"

/* Puts the record, and all that its units read, in config->store, and the manifest that names it in
 * config->folder. That folder has the build's files under kept/, and the units' effects under raw/,
 * unless the store has them. Returns NULL, or a message to free. */
char *save_config(const struct config *config);

#endif
