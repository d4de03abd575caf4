/* Macros against targets: which rows are worth showing, and which targets can share a column. */
#ifndef QUERY_GRID_H
#define QUERY_GRID_H

#include "query/macros.h"

struct grid {
    struct macro_table table;
    struct groups groups;
    struct strvec names;     /* the rows, sorted */
    struct strvec unmatched; /* the globs that no macro fits */
};

/* Surveys a selection. The rows are the macros that fit the globs or, with none, those that differ.
 * False if some unit did not answer. */
bool grid_make(struct grid *grid, const struct selection *selection, const struct strvec *globs,
               bool with_values);
/* Returns a macro's cell for each group. */
struct macro_cell *grid_cells(const struct grid *grid, const char *name);
/* Frees those. */
void grid_free_cells(const struct grid *grid, struct macro_cell *cells);
/* Returns, for each group, the first group that has the same cells in some rows, to free. */
size_t *grid_alike(const struct grid *grid, char *const *names, size_t name_count);

#endif
