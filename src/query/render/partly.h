/* Puts out a passage with only some of its macros expanded. */
#ifndef RENDER_PARTLY_H
#define RENDER_PARTLY_H

#include "lang/macro/partial.h"
#include "query/render/listing.h"
#include "query/render/passage.h"

/* Appends the passage's lines. False, with nothing appended, if only the compiler's result will do.
 */
bool partly_add(const struct passages *passages, const struct passage *passage,
                const struct macro_policy *policy, struct listing *listing);

#endif
