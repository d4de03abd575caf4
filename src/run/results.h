/* Ends a run: puts its results in place, and tells the user about them. */
#ifndef RUN_RESULTS_H
#define RUN_RESULTS_H

#include "record/folder.h"
#include "run/judge/build_inputs.h"
#include "run/request.h"

struct results {
    const struct request *request;
    struct config config;
    struct build_inputs inputs;
    const char *hint; /* what to try if there is no unit */
};

/* Moves the units of a judged history into the results, whose tree is set. */
void results_gather(struct results *results, struct history *history);
/* Outside the sandbox, publishes the stage, prints the summary, and returns the exit status. */
int results_publish(struct results *results, const struct folder *folder);

#endif
