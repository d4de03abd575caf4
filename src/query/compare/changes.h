/* The files whose texts differ in a comparison, line against line. A header may have several texts
 * on a side; each is set against the text that the other unit of its pair has. */
#ifndef COMPARE_CHANGES_H
#define COMPARE_CHANGES_H

#include "query/compare/compare.h"
#include "query/compare/pairing.h"

/* Two texts of one file. */
struct change {
    const char *name;
    const struct listing *texts[2]; /* NULL where that side does not read the file */
    struct pairing lines;           /* some are changed */
    size_t *pairs;                  /* the comparison's pairs that have these texts */
    size_t pair_count;
};

struct changes {
    struct change *items; /* by name */
    size_t count;
    struct strvec installed; /* the headers under /usr that differ, which are only named */
    /* Where only tokens count, the lines of the project's files that were let pass: */
    size_t respelt; /* for their comments or spacing */
    size_t moved;   /* for their value of __LINE__ */
};

/* Finds the changes of a comparison that has run. Returns NULL, or a message to free. */
char *changes_find(struct changes *changes, const struct comparison *comparison);

#endif
