/* A record as bytes, in the form that the store holds. */
#ifndef RECORD_PACK_H
#define RECORD_PACK_H

#include "record/config.h"

/* Appends all that is recorded of a configuration, which is not its name or its folder. */
void pack_config(const struct config *config, struct buf *bytes);
/* Fills in an empty config from such bytes, which must be terminated; false if they are none. Its
 * strings point into them, and equal strings are one, so none may be changed or freed. */
bool pack_restore(const struct buf *bytes, struct config *config);
/* Appends the lookups of one run of a compiler. */
void pack_lookups(const struct lookups *lookups, struct buf *bytes);
/* Reads those from a place in some bytes, and moves the place past them. If they are damaged, it
 * gives none and returns false. */
bool pack_restore_lookups(const struct buf *bytes, size_t *at, struct lookups *lookups);

#endif
