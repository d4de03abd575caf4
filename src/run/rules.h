/* Reads the database that `make -p` prints. */
#ifndef RUN_RULES_H
#define RUN_RULES_H

#include "base/map.h"
#include "base/strvec.h"

#include <stdio.h>

/* Appends those of the files, a set of located paths, that make has a recipe for and takes to be
 * up to date by their times. One with a prerequisite such as FORCE, which is no file, is left out:
 * its recipe runs every time. */
void rules_find_targets(FILE *database, const struct map *files, struct strvec *targets);

#endif
