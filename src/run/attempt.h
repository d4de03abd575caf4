/* An attempt is one make, and any further passes, in a fresh sandbox. It starts in the quickest
 * way, and if its record shows that this could have changed a text, the next attempt takes a safer.
 */
#ifndef RUN_ATTEMPT_H
#define RUN_ATTEMPT_H

#include "run/builder.h"
#include "run/ledger.h"
#include "run/sandbox/copy.h"
#include "run/worker.h"

/* An attempt's results, past the exit statuses. */
enum {
    AGAIN_UNSTARTED = WORKER_AGAIN, /* there is no overlay here */
    AGAIN_IN_COPY,
    AGAIN_WITH_EXTRAS,
    AGAIN_COMPILING,
    AGAIN_SERIALLY,
    AGAIN_CLEANER,
    AGAIN_HELD,    /* an attempt that is waiting has proved right */
    AGAIN_FORESEEN /* only dry runs were made */
};

struct run {
    struct request *request;
    const char *tree;
    struct builder builder;
    struct session *session;
    struct folder folder;
    struct copy_extras *extras; /* shared, so that an attempt can tell the next */
    struct ledger *ledger;
    struct digest *held; /* shared too: ledger_hidden of the attempt that is waiting, or {0} */
    bool has_foreseen;
    unsigned attempts; /* at the build, with this one */
};

/* Makes one attempt at a struct run, as the work of worker_run. */
int attempt_make(const char *scratch, void *run);

#endif
