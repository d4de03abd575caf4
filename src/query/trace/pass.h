/* Gets one unit's trace: from the store if it is there, and otherwise from the compiler.
 *
 * One run of the compiler is usually enough. But its output may show that the copies were not what
 * it needed: it entered a file that was not marked, or its dialect was not the one guessed. The
 * plan is then mended, and the compiler runs again, until there is nothing more to learn. */
#ifndef TRACE_PASS_H
#define TRACE_PASS_H

#include "query/trace/launch.h"
#include "query/trace/stored.h"

struct pass {
    struct world world;
    struct terms terms;
    struct trace trace;
    struct plan plan;
    struct launch launch;
    bool is_stored;
    uint64_t pragma_places; /* a sum over those that the plan allows for; see trace/retarget.h */
    bool is_retargeted;
    unsigned runs, mendings;
    char *error;
};

/* Loads the trace, or starts the compiler. pass has its world and terms, and is otherwise {0}. */
void pass_start(struct pass *pass);
/* Completes pass->trace, which is then the caller's. Returns NULL or, to free, why there is none.
 */
char *pass_finish(struct pass *pass);
/* Runs the unit's own command instead, leaving the results in pass->launch. Returns likewise. */
char *pass_run_plain(struct pass *pass);
/* Frees all but the trace. */
void pass_close(struct pass *pass);

#endif
