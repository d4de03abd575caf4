/* The summary of a sweep or an update: a line for each configuration as it is done.
 *
 *     [1/3] m0  12 units of 2 targets
 *     [2/3] m4  FAILED
 */
#ifndef RUN_SUMMARY_H
#define RUN_SUMMARY_H

#include "base/map.h"
#include "run/repeat.h"

struct summary {
    size_t count; /* of the configurations that will come */
    int width;    /* of the longest name */
    size_t done;
    struct strvec failed;
    struct buf complaints; /* what those said */
    struct map remarks;    /* from each line that the others said, to a list of their names */
};

/* Counts a configuration that will come. */
void summary_expect(struct summary *summary, const char *name);
/* On a terminal, shows that work on one has begun. */
void summary_begin(const struct summary *summary, const char *name);
/* Prints its line, with a note after the tally unless that is NULL. If a signal stopped its run,
 * ends this process in the same way. */
void summary_report(struct summary *summary, const char *name, struct outcome outcome,
                    const char *note);
/* Prints what the runs said, names those that failed, and returns the exit status. */
int summary_finish(const struct summary *summary);

#endif
