/* The changed lines of one file that nothing compiles, gathered into stretches. */
#ifndef COMPARE_STRETCHES_H
#define COMPARE_STRETCHES_H

#include "base/strvec.h"
#include "lang/syntax/source.h"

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

/* Two versions of a file: before a change, and after. */
struct revised_file {
    const char *name, *path; /* they must outlast the stretches */
    const struct buf *texts[2];
    const struct source *sources[2]; /* NULL where no unit reads that version */
    const bool *taken[2];            /* from dead_taken_lines, for each source */
    const struct dialect *tokens;    /* as for pairing_make */
};

/* Appends a stretch for each dead branch with changed lines, each edited guard of one, and each
 * changed #define that is live; or one for the whole file if no unit reads it. False if diff cannot
 * be run. */
bool stretches_add(struct stretches *stretches, const struct revised_file *file);

#endif
