/* Tells the user what a run cost beyond preprocessing: its real compiles, and its restarts. */
#ifndef RUN_EXPLAIN_H
#define RUN_EXPLAIN_H

#include "run/judge/history.h"

/* Prints a line for each real compile in a judged history, with its reason. config has its tree. */
void explain_compiles(const struct history *history, const struct config *config);

/* How much a run has really compiled. */
struct cost {
    size_t units, compiled, recalled;
    bool is_high;
    struct buf goals; /* a line on those that would have spared it, after a newline; or empty */
};

/* Works that out, before the history is made a record. */
struct cost explain_cost(struct history *history, const struct config *config);
/* Says so if it is high, or if the build was started more than once. */
void explain_print_cost(const struct cost *cost, unsigned attempts, bool has_explained);

#endif
