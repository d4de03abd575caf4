/* Writes a configuration's record. */
#ifndef STORE_SAVE_H
#define STORE_SAVE_H

#include "store/config.h"

/* Puts the record, and all that its units read, in config->store, and the manifest that names it in
 * config->folder. That folder has the build's files under kept/, and the units' effects under raw/,
 * unless the store has them. Returns NULL, or a message to free. */
char *save_config(const struct config *config);

#endif
