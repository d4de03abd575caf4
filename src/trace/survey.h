/* Asks each unit's own compiler, once, about all of the unit's files. Every view and query starts
 * here. The compilers run side by side, and their traces are handed over in this process. */
#ifndef TRACE_SURVEY_H
#define TRACE_SURVEY_H

#include "trace/trace.h"

struct survey {
    const struct unit *const *units;
    size_t unit_count;
    const char *system_file; /* the path of a system header to trace as well, or NULL */
    /* Called in order, with each unit's index. The trace is freed afterwards. */
    void (*visit)(const struct trace *trace, size_t unit, void *context);
    void *context;
};

/* Traces the units. One that is stale, or no longer gives its recorded text, is warned of and not
 * visited, and the result is then false. */
bool survey_run(const struct survey *survey);

#endif
