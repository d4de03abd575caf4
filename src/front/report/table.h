/* The macro table, cut into pages so that a browser loads only the rows that it shows. */
#ifndef REPORT_TABLE_H
#define REPORT_TABLE_H

#include "front/report/site.h"
#include "query/table/macros.h"

/* Writes the pages, with the macros that differ first, and an index of names for the filter.
 * Returns what the overview needs to know of them. */
json_t *table_write(struct site *site, const struct macro_table *table,
                    const struct groups *groups);

#endif
