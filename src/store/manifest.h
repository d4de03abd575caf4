/* manifest.json: all that gmpp knows of a configuration. */
#ifndef STORE_MANIFEST_H
#define STORE_MANIFEST_H

#include "store/config.h"

enum { MANIFEST_FORMAT = 1 };

/* Tells whether a folder holds one of gmpp's manifests, of any format. */
bool manifest_exists(const char *folder);
/* Tells whether it holds the manifest of a complete run. */
bool manifest_is_complete(const char *folder);
/* Writes config into its folder; fatal on failure. */
void manifest_write(const struct config *config);
/* Reads the configuration in an absolute folder; fatal, with the place, if it is damaged. */
struct config *manifest_read(const char *folder);

#endif
