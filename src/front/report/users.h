/* Which files use each macro. The page finds the lines in those files' own sheets, so the site
 * holds no use twice. */
#ifndef REPORT_USERS_H
#define REPORT_USERS_H

#include "front/report/sheet.h"
#include "front/report/site.h"

/* Adds a file to a map from names: for each macro that it spells out or goes through, and each name
 * that it tests. Files come in the order of their numbers. */
void users_add(struct map *users, struct sheet *sheet, uint32_t file,
               const struct macro_table *macros);
/* Writes the map, and frees it. */
void users_write(struct site *site, struct map *users);

#endif
