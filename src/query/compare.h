/* The differences in the project's own code between two sets of units. */
#ifndef QUERY_COMPARE_H
#define QUERY_COMPARE_H

#include "query/variants.h"
#include "store/selection.h"

/* One side of a comparison. */
struct side {
    const char *label;
    bool *chosen; /* for each of the selection's units */
};

/* Reads a target, a configuration, or CONFIG:TARGET. Fatal, with the choices or the near matches,
 * unless it names the units of just one configuration. */
struct side compare_side(const struct selection *selection, const char *name);
/* Appends a unified diff of one file's view, or nothing if the sides agree. The table was made
 * from the selection's units. */
void compare_file(const struct selection *selection, const struct side sides[2], const char *name,
                  const struct file_variants *file, enum view view, struct buf *diff);

#endif
