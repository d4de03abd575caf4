/* The summary of a sweep or an update: a line for each configuration as it is done.
 *
 *     [1/3] m0  12 units of 2 targets
 *     [2/3] m4  FAILED
 */
#ifndef RUN_ROLL_H
#define RUN_ROLL_H

#include "base/map.h"
#include "run/repeat.h"

struct roll {
    size_t count; /* of the configurations that will come */
    int width;    /* of the longest name */
    size_t done;
    struct strvec failed;
    struct buf complaints; /* what those said */
    struct map remarks;    /* the lines that the others said */
};

/* Counts a configuration that will come. */
void roll_expect(struct roll *roll, const char *name);
/* On a terminal, shows that work on one has begun. */
void roll_begin(const struct roll *roll, const char *name);
/* Prints its line, with a note after the tally unless that is NULL. If a signal stopped its run,
 * ends this process in the same way. */
void roll_report(struct roll *roll, const char *name, struct outcome outcome, const char *note);
/* Prints what the runs said, names those that failed, and returns the exit status. */
int roll_finish(const struct roll *roll);

#endif
