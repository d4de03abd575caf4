/* The full view: a unit's .i or, after an edit or for a what-if, what its command prints now. */
#ifndef RENDER_FULL_H
#define RENDER_FULL_H

#include "query/render/listing.h"
#include "record/config.h"

/* Fills an empty listing, numbering each line as its marker does; false, with a warning, if the
 * unit has no text. */
bool full_view(const struct unit *unit, struct listing *listing);
/* The same, for the bytes alone. */
bool full_text(const struct unit *unit, struct buf *text);

#endif
