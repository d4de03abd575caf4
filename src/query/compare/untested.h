/* The changed lines that no unit of a comparison's second sides compiles. */
#ifndef COMPARE_UNTESTED_H
#define COMPARE_UNTESTED_H

#include "query/compare/compare.h"
#include "query/compare/patch.h"

struct untested_range {
    char *name;
    uint32_t first, last;
    bool was_removed; /* the lines are the first side's, and nothing took their place */
    char *condition;  /* as in struct dead_range; NULL if no unit reads the file */
};

struct untested {
    struct untested_range *items;
    size_t count;
};

/* Finds them, tracing more units if it must. patch is NULL unless the sides are a patch's; then new
 * files count too and, with a revision, so do those that no unit reads, unless they are below the
 * output folder. Returns NULL, or a message to free. */
char *untested_find(struct untested *untested, struct comparison *comparison,
                    const struct patch *patch, const char *out);

#endif
