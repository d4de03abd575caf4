/* The full view: a unit's .i. */
#ifndef RENDER_FULL_H
#define RENDER_FULL_H

#include "render/listing.h"
#include "store/config.h"

/* Fills an empty listing, numbering each line as its marker does; false, with a warning, if the
 * unit is stale or its text cannot be read. */
bool full_view(const struct unit *unit, struct listing *listing);

#endif
