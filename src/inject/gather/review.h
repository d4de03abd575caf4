/* Catches where GNU cpp cannot stand in for the compiler of a profile. */
#ifndef GATHER_REVIEW_H
#define GATHER_REVIEW_H

#include "base/buf.h"
#include "lang/cc/profile.h"

/* Tells whether the text that GNU cpp wrote for a profile is right, given whether cpp passed it.
 * If not, it adds any advice to cpp's messages. */
bool review_stand_in(const struct profile *profile, const char *language, bool passed,
                     const char *text_path, struct buf *messages);

#endif
