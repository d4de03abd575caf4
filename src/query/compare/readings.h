/* A unit may read a file several times. This says which of its readings stands against which of
 * another unit's, for `gmpp diff` and for the report alike. */
#ifndef COMPARE_READINGS_H
#define COMPARE_READINGS_H

#include "base/strvec.h"
#include "query/compare/pairing.h"
#include "record/config.h"

/* One unit's readings of one file, in order. Each list is empty, or has a word for each. */
struct readings {
    size_t count;
    struct strvec includes; /* from readings_include */
    struct strvec texts;    /* equal for equal texts */
};

/* Returns a word for the #include at a line of a file, which may be NULL; to free. */
char *readings_include(const struct file *file, uint32_t line);
/* Pairs those by one #include, then those with one text, then the rest in order. */
struct partners readings_pair(const struct readings *first, const struct readings *second);
/* Fills two empty listings with two texts of expanded_file, which may be NULL: each different pair
 * of readings, under one heading on both sides. With no includes, the units are not each other's
 * counterparts, so how often they read the file does not count. */
void readings_align(struct listing aligned[2], const struct listing *const texts[2],
                    const struct strvec includes[2], bool is_patch);

#endif
