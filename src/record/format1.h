/* gmpp 0.1 had no store: its manifest was the whole record, and it kept no copy of the user's
 * files. This makes such a folder into a record like any other, so nothing else knows of that
 * format. */
#ifndef RECORD_FORMAT1_H
#define RECORD_FORMAT1_H

#include "record/config.h"

#include <jansson.h>

/* Fills in a config from such a manifest alone. Returns NULL, or a message to free that starts with
 * name and gives the place of the damage. */
char *format1_read(const char *name, const json_t *root, struct config *config);
/* Adds what the manifest lacks, from config's folder and from the files that are still unchanged.
 */
void format1_complete(struct config *config);

#endif
