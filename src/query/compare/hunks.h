/* Changes cut into the hunks of a unified diff, each kept once. */
#ifndef COMPARE_HUNKS_H
#define COMPARE_HUNKS_H

#include "query/compare/changes.h"

struct hunk_line {
    char sign;        /* ' ', '-' or '+'; a backslash for the note of a missing newline */
    const char *text; /* with no newline; it lasts as long as the changes */
    size_t length;
    uint32_t numbers[2]; /* in the two files; 0 where it has none */
};

struct hunk {
    const char *name;
    bool present[2];           /* that side reads the file */
    size_t first[2], count[2]; /* as in an @@ line */
    size_t changed[2];         /* the lines that start with - and with + */
    char *function;            /* the last line before it that starts like a definition, or "" */
    struct hunk_line *lines;
    size_t line_count;
    size_t *pairs;
    size_t pair_count;
};

struct hunks {
    struct hunk *items; /* by file, then by line */
    size_t count;
};

/* Returns the hunks, with three lines of context. Those of a patch are numbered as in the files,
 * and one that differs between pairs only in its context keeps the lines that they share. Others
 * are numbered as in the views, to which they apply. */
struct hunks hunks_of(const struct changes *changes, bool is_patch);
/* Appends a line with its sign, and no newline. */
void hunks_add_line(struct buf *out, const struct hunk_line *line);

#endif
