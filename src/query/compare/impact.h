/* What a comparison means for each target, and what it found that no hunk shows. */
#ifndef COMPARE_IMPACT_H
#define COMPARE_IMPACT_H

#include "query/compare/hunks.h"

/* A greater one outranks a lesser. */
enum outlook { OUTLOOK_SAME, OUTLOOK_UNKNOWN, OUTLOOK_CHANGED, OUTLOOK_NEW };

/* One target of a match, on either side or both. */
struct impact_row {
    char *label;
    const struct match *match;
    const struct config *config; /* the second side's */
    const char *target;          /* NULL for the units that are in none */
    size_t units, differing;
    enum outlook outlook;
    const char *reason; /* for that, unless it is in the units' texts; or NULL */
    size_t lines[2];    /* removed and added, over its different hunks */
    bool has_other_flags;
};

enum remark_kind {
    REMARK_FLAGS,       /* the text is from flags_difference */
    REMARK_ONLY_FIRST,  /* the text names a unit */
    REMARK_ONLY_SECOND, /* likewise */
    REMARK_UNSHOWN,     /* the tokens differ, in no text that the view has */
    REMARK_FAILED,      /* the text is the compiler's message */
    REMARK_UNKNOWN,
    REMARK_IMAGE, /* the text is an image change's; it has no pairs */
    REMARK_KINDS
};

/* Indices in order, without repeats. */
struct indices {
    size_t *items;
    size_t count;
};

struct remark {
    enum remark_kind kind;
    char *text;
    struct indices pairs, rows;
};

struct impact {
    struct impact_row *rows; /* by match, then by target */
    size_t row_count;
    struct indices *rows_of_pair;
    struct indices *rows_of_hunk;
    struct remark *remarks; /* in the order found */
    size_t remark_count;
    bool differs;
    bool has_unknown; /* some pair could not be compared */
};

/* Sums up a comparison that has run, given its hunks. */
struct impact impact_of(const struct comparison *comparison, const struct hunks *hunks);
/* Returns the outlook of a match in which nothing is seen to differ. */
enum outlook impact_outlook_of(const struct match *match);
/* Returns "same", "unknown", "changed" or "new". */
const char *impact_outlook_name(enum outlook outlook);
/* Adds an index, unless it is there. */
void impact_add_index(struct indices *indices, size_t index);

#endif
