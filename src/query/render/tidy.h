/* Breaks long expansions into lines, with clang-format. */
#ifndef RENDER_TIDY_H
#define RENDER_TIDY_H

#include "query/render/listing.h"

/* Reformats the expanded lines that are over 80 columns. False, with a warning and the listing
 * as it was, if clang-format is missing or fails. */
bool tidy_listing(struct listing *listing);

#endif
