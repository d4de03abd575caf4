/* Lays out the answer of gmpp macros. */
#ifndef CLI_MACRO_TABLE_H
#define CLI_MACRO_TABLE_H

#include "query/table/grid.h"

/* Prints a table in which targets with equal values share a column. If there are too many targets,
 * or the table would be wider than width, prints a list. */
void macro_table_print(const struct grid *grid, size_t width);

#endif
