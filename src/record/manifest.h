/* manifest.json: what other tools may read of a configuration. Its first line names the record in
 * the store. A manifest of format 1 was itself the whole record. */
#ifndef RECORD_MANIFEST_H
#define RECORD_MANIFEST_H

#include "record/config.h"

enum { MANIFEST_FORMAT = 2 };

/* What the start of a manifest says. All is zero if there is none. */
struct manifest_head {
    bool is_gmpps, is_complete;
    struct digest record;
};

/* Reads the head of a manifest's text. */
struct manifest_head manifest_head(const char *text);
/* Reads the head of the manifest in a folder, which is quick for a manifest of any size. */
struct manifest_head manifest_head_in(const char *folder);
/* Tells whether a folder holds a configuration, even one whose manifest is damaged or gone. */
bool manifest_exists(const char *folder);
/* Writes config into its folder; false, with errno, on failure. */
bool manifest_write(const struct config *config, struct digest record);
/* Fills in an empty config, and *record, from a manifest's text. Returns NULL, or a message to free
 * that starts with name and gives the place of the damage. Each file gets a lookup, and a digest
 * that only tells versions apart. */
char *manifest_parse(const char *name, const struct buf *text, struct config *config,
                     struct digest *record);
/* Frees what that made. */
void manifest_free(struct config *config);

#endif
