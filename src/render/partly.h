/* Puts out a passage with only some of its macros expanded. */
#ifndef RENDER_PARTLY_H
#define RENDER_PARTLY_H

#include "macro/partial.h"
#include "render/listing.h"
#include "render/passage.h"

/* Appends the passage's lines. False, with nothing appended, if only the compiler's result will do.
 */
bool partly_add(const struct passages *passages, const struct passage *passage,
                const struct macro_policy *policy, struct listing *listing);

#endif
