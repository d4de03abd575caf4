/* Gets one unit's trace: from the store if it is there, and otherwise from the compiler.
 *
 * One run of the compiler is usually enough. But its output may show that the copies were not what
 * it needed: it entered a file that was not marked, or its dialect was not the one guessed. The
 * plan is then mended, and the compiler runs again, until there is nothing more to learn. */
#ifndef TRACE_TRACING_H
#define TRACE_TRACING_H

#include "query/trace/assemble.h"
#include "query/trace/launch.h"
#include "query/trace/stored.h"

struct tracing {
    struct filemap filemap;
    struct terms terms;
    struct trace trace;
    struct plan plan;
    struct launch launch;
    bool is_stored;
    struct option_pragma *pragmas; /* those that the plan allows for; see trace/retarget.h */
    size_t pragma_count;
    bool is_retargeted;
    unsigned runs, mendings;
    char *error;
};

/* Loads the trace, or starts the compiler. tracing has its filemap and terms, and is otherwise {0}.
 */
void tracing_start(struct tracing *tracing);
/* Completes tracing->trace, which is then the caller's. Returns NULL or, to free, why there is
 * none.
 */
char *tracing_finish(struct tracing *tracing);
/* Runs the unit's own command instead, leaving the results in tracing->launch. Returns likewise. */
char *tracing_run_plain(struct tracing *tracing);
/* Frees all but the trace. */
void tracing_close(struct tracing *tracing);

#endif
