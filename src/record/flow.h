/* Follows data through the build: from a recipe line to the files that it wrote, and from those
 * to the lines that read them. */
#ifndef RECORD_FLOW_H
#define RECORD_FLOW_H

#include "record/ledger.h"

struct leak {
    const struct note *cause; /* NULL if nothing leaked */
    const char *path;         /* what a unit or make read */
};

/* Looks for a way from the line of any note of that kind to a file that a unit or make read. The
 * ledger must have been judged. */
struct leak flow_find(const struct ledger *ledger, enum entry_kind kind);

#endif
