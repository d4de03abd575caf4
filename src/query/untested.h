/* The changed lines that no unit of a comparison's second sides compiles. */
#ifndef QUERY_UNTESTED_H
#define QUERY_UNTESTED_H

#include "query/compare.h"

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

/* Appends those in the files that both sides read, tracing more units if it must. Returns NULL, or
 * a message to free. */
char *untested_in_branches(struct untested *untested, struct comparison *comparison);
/* The same for the sources and headers that differ from a git revision and that no unit reads.
 * Files below the output folder are left out. */
char *untested_since(struct untested *untested, const struct comparison *comparison,
                     const char *revision, const char *out);

#endif
