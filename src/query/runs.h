/* A set of a survey's units. Most sets are of nearly all units or of few, so it is kept as runs. */
#ifndef QUERY_RUNS_H
#define QUERY_RUNS_H

#include "query/answer_cache.h"

/* The units from first to last, both included, as the survey's indices. */
struct unit_run {
    uint32_t first, last;
};

struct unit_runs {
    struct unit_run *items;
    size_t count;
};

/* Adds a unit, which is not below any that is there. */
void runs_add(struct unit_runs *runs, uint32_t unit);
/* Returns, for each of that many units, whether it is in the set; to free. */
bool *runs_mask(const struct unit_runs *runs, size_t unit_count);
/* Writes a set to an answer, or reads it. */
void runs_carry(struct answer_cache *cache, struct unit_runs *runs);

#endif
