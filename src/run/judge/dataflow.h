/* Follows data through the build: from a recipe line to the files that it wrote, and from those
 * to the lines that read them. */
#ifndef JUDGE_DATAFLOW_H
#define JUDGE_DATAFLOW_H

#include "run/judge/history.h"

struct leak {
    const struct note *cause; /* NULL if nothing leaked */
    const char *path;         /* what a unit or make read */
};

/* Looks for a way from the line of any note of that kind to a file that a unit or make read. The
 * history must have been judged. */
struct leak dataflow_find(const struct history *history, enum entry_kind kind);
/* Looks for a way from such a line to one that failed, which may be itself. Returns the note. */
const struct note *dataflow_find_failure(const struct history *history, enum entry_kind kind);

#endif
