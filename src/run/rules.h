/* Reads the database that `make -p` prints. */
#ifndef RUN_RULES_H
#define RUN_RULES_H

#include "base/map.h"
#include "base/strvec.h"

#include <stdio.h>

/* Appends those of the files, a set of located paths, that make has a recipe for. Those with a
 * prerequisite that is no file, such as FORCE, also go into forced: their recipes run every time.
 */
void rules_find_targets(FILE *database, const struct map *files, struct strvec *targets,
                        struct map *forced);

#endif
