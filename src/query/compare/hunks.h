/* Changes cut into the hunks of a unified diff. A hunk that many pairs of units have is kept once.
 */
#ifndef COMPARE_HUNKS_H
#define COMPARE_HUNKS_H

#include "query/compare/changes.h"

/* The lines of the two files that a line of a hunk comes from; 0 where it has none. */
struct hunk_line {
    uint32_t numbers[2];
};

struct hunk {
    const char *name;
    bool present[2];           /* that side reads the file */
    size_t first[2], count[2]; /* as in an @@ line */
    size_t changed[2];         /* the lines that start with - and with + */
    char *function;            /* the last line before it that starts like a definition, or "" */
    struct buf body;
    struct hunk_line *lines; /* for each of the body's */
    size_t line_count;
    size_t *pairs;
    size_t pair_count;
};

struct hunks {
    struct hunk *items; /* by file, then by line */
    size_t count;
};

/* Returns the hunks, with three lines of context. Their first lines are numbered as in the files
 * with file_numbers, and otherwise as in the views. */
struct hunks hunks_of(const struct changes *changes, bool file_numbers);

#endif
