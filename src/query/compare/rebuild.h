/* Repeats recorded runs aside, for the sides of a patch that no record can stand for. */
#ifndef COMPARE_REBUILD_H
#define COMPARE_REBUILD_H

#include "query/compare/standing.h"

struct rebuild {
    const struct config *config; /* whose run is repeated */
    const struct base *base;     /* NULL for the tree now */
    const char *out;             /* the output folder to write */
    /* What came of it: */
    const struct config *result; /* NULL if it gave no unit */
    char *said;                  /* if it failed or was incomplete */
};

/* Does them side by side. scratch takes working files. False if one was stopped. */
bool rebuild_all(struct rebuild *rebuilds, size_t count, const char *scratch);
/* Returns the complete record that an earlier rebuild left in out, if that is of the same commit,
 * run and stamps; or NULL. */
const struct config *rebuild_kept(const struct rebuild *rebuild);

#endif
