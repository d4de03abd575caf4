/* Puts out a passage with only some of its macros expanded. */
#ifndef RENDER_PARTLY_H
#define RENDER_PARTLY_H

#include "macro/partial.h"
#include "render/listing.h"
#include "render/passage.h"

/* Appends the passage's lines. False, with a warning and nothing appended, if it has no steps. */
bool partly_add(const struct passages *passages, const struct passage *passage,
                const struct macro_policy *policy, struct listing *listing);

#endif
