/* manifest.json: what other tools may read of a configuration. Its first line names the record in
 * the store. */
#ifndef RECORD_MANIFEST_H
#define RECORD_MANIFEST_H

#include "record/config.h"

enum { MANIFEST_FORMAT = 3 };

/* What the start of a manifest says. All is zero if there is none. */
struct manifest_head {
    bool is_gmpps, is_complete;
    struct digest record;
};

/* Reads the head of the manifest in a folder, which is quick for a manifest of any size. */
struct manifest_head manifest_head_in(const char *folder);
/* Tells whether a folder holds a configuration, even one whose manifest is damaged or gone. */
bool manifest_exists(const char *folder);
/* Writes config into its folder; false, with errno, on failure. */
bool manifest_write(const struct config *config, struct digest record);
/* Sets *record to the one that the manifest of config's folder names. One of format 1 names none,
 * and fills in config itself. Returns NULL, or a message to free that gives the place of the
 * damage. */
char *manifest_read(struct config *config, struct digest *record);

#endif
