/* All that `why` knows of one reading of a file, for every line at once. */
#ifndef REPORT_OUTCOME_H
#define REPORT_OUTCOME_H

#include "report/encode.h"

struct outcome {
    struct why why;
    struct why_line entry;            /* has the conditions around the file's #include */
    struct why_condition *conditions; /* each of the file's own that the compiler tested */
    size_t condition_count;
    struct uses *uses; /* for each stretch of the expansion */
};

/* Works out an inclusion's outcome, which may not outlast the trace. */
void outcome_open(struct outcome *outcome, const struct trace *trace,
                  const struct inclusion *inclusion);
/* Returns a hash of all that outcome_encode would say. */
uint64_t outcome_hash(const struct outcome *outcome);
/* Returns the outcome, less its entry, with its parts put in a pool. */
json_t *outcome_encode(const struct outcome *outcome, struct map *pool);
/* Frees what outcome_open made. */
void outcome_close(struct outcome *outcome);

#endif
