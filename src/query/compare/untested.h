/* The changed lines that no unit of a comparison's second sides compiles. */
#ifndef COMPARE_UNTESTED_H
#define COMPARE_UNTESTED_H

#include "query/compare/compare.h"

struct stretch {
    const char *name, *path;
    uint32_t first, last;
    bool was_removed;     /* those are the old lines' numbers, and nothing took their place */
    uint32_t now;         /* where it starts in the new text */
    char *condition;      /* from directive_chain_text; NULL if no unit reads the file */
    struct strvec macros; /* if the lines are live #defines, their names; condition is then NULL */
};

struct stretches {
    struct stretch *items; /* by file, then by line */
    size_t count;
};

/* Finds them outside the excluded files, tracing more units if it must. In a patch, new files count
 * too and, with a revision, so do those that no unit reads, unless they are below the output
 * folder. Returns NULL, or a message to free. */
char *untested_find(struct stretches *untested, struct comparison *comparison, const char *out);
/* Returns why nothing compiles a stretch, to free. */
char *untested_reason(const struct stretch *stretch);

#endif
