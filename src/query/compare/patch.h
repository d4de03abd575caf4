/* The two sides of a patch, for each board: before it, and the tree now. Before is the record, or a
 * git revision. Wherever it can, a record stands for a side; see compare/standing.h. Otherwise the
 * recorded run is repeated aside, so no record changes. What that gives for a revision is kept. */
#ifndef COMPARE_PATCH_H
#define COMPARE_PATCH_H

#include "query/compare/standing.h"

struct patch {
    /* What is asked: */
    const char *revision; /* NULL for the record */
    const struct strvec *excluded;
    bool is_quick; /* a board that is new needs no units */
    /* What is found: */
    struct match *matches;
    size_t match_count;
    struct strvec problems; /* of the runs that failed or were incomplete */
    char *folder;           /* the temporary one, or NULL */
};

/* Makes the matches. Returns NULL, or a message to free. */
char *patch_open(struct patch *patch, const struct selection *selection);
/* Removes the temporary folder. */
void patch_close(struct patch *patch);

#endif
