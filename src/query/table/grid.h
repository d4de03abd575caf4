/* Macros against targets: which rows are worth showing, and which targets can share a column. */
#ifndef TABLE_GRID_H
#define TABLE_GRID_H

#include "query/table/macros.h"

struct grid {
    struct macro_table table;
    struct groups groups;
    struct strvec names;     /* the rows, sorted */
    struct strvec unmatched; /* the globs that no macro fits */
};

struct columns {
    struct groups groups;  /* each has only units: those of all its targets */
    struct strvec *labels; /* of each one's targets */
};

/* Surveys a selection. The rows are the macros that fit the globs or, with none, those that differ.
 * False if some unit did not answer. */
bool grid_make(struct grid *grid, const struct selection *selection, const struct strvec *globs,
               bool with_values);
/* Returns a macro's cell for each of the grid's groups, or of its columns. */
struct macro_cell *grid_cells(const struct grid *grid, const struct groups *groups,
                              const char *name);
/* Frees those. */
void grid_free_cells(const struct groups *groups, struct macro_cell *cells);
/* Returns a column for each set of targets that have the same values in some rows. */
struct columns grid_columns(const struct grid *grid, char *const *names, size_t name_count);
/* Frees those. */
void grid_free_columns(struct columns *columns);

#endif
