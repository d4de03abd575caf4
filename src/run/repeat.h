/* Does a configuration's recorded run again. */
#ifndef RUN_REPEAT_H
#define RUN_REPEAT_H

#include "base/jobs.h"
#include "store/config.h"

struct repeat {
    const char *out;         /* the output folder to write; the configuration keeps its name */
    const char *revision;    /* the git revision to build at the tree's path; NULL: the tree now */
    const struct jobs *jobs; /* whose slots the run shares */
};

/* Repeats the run, printing nothing, and leaves config's own record as it is unless out is its
 * output folder. Returns NULL if the results are complete. Otherwise returns what the run said, to
 * free; if it made any unit, they are in out all the same. May be called under jobs_each. */
char *repeat_config(const struct config *config, const struct repeat *how);

#endif
