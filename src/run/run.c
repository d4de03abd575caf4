#include "run/run.h"

#include "base/mem.h"
#include "base/path.h"
#include "run/attempt.h"
#include "run/owners.h"
#include "run/sandbox/borrowed.h"
#include "run/sandbox/checkout.h"
#include "run/setup.h"

#include <stdlib.h>
#include <string.h>

/* The preloaded library's name cannot hold a space or a colon, and a sandbox cannot hold scratch.
 */
static void choose_temporary(const char *tree)
{
    const char *const chosen = getenv("TMPDIR");
    const char *const folders[] = {chosen && *chosen ? chosen : "/tmp", "/tmp", "/var/tmp"};

    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *const folder = path_resolve(folders[i]);
        if (!path_below(tree, folder) && !strpbrk(folder, " \t\n:$%#*?[\\")) {
            setenv("TMPDIR", folder, 1);
            return;
        }
    }
    diag_fatal("set TMPDIR to a folder outside %s", tree);
}

static int make_attempts(struct run *run)
{
    struct request *const request = run->request;

    for (run->attempts = 1;;) {
        if (run->extras->opens_temporary)
            borrowed_take_turn(run->folder.reuse_from ? run->folder.reuse_from : run->folder.out);
        int status = worker_run(&run->folder, attempt_make, run);
        if (status == AGAIN_HELD)
            status = worker_resume(&run->folder, run->attempts);
        if (status < WORKER_AGAIN || status > AGAIN_FORESEEN)
            return status;
        run->attempts += status != AGAIN_UNSTARTED && status != AGAIN_FORESEEN;
        if (status == AGAIN_UNSTARTED || status == AGAIN_IN_COPY)
            request->isolation = ISOLATION_COPY;
        else if (status == AGAIN_COMPILING)
            request->compiles = true;
        else if (status == AGAIN_FORESEEN)
            run->has_foreseen = true;
        else if (status == AGAIN_SERIALLY)
            jobs_open(&request->jobs, 1);
    }
}

int run_make(struct request *request)
{
    struct run run = {.request = request, .tree = setup_tree(request)};
    struct ledger ledger = ledger_open();

    run.extras = mem_share(sizeof *run.extras);
    run.held = mem_share(sizeof *run.held);
    run.ledger = &ledger;
    run.session = setup_compilers(request);
    run.builder = builder_choose(request, run.tree);
    const char *const top = checkout_top(run.tree);
    choose_temporary(top ? top : run.tree);
    worker_claim(&run.folder, request);
    run.has_foreseen = owners_recall(&ledger, request, &run.folder, run.tree);
    const int status = make_attempts(&run);
    /* A run that needed neither a dry run nor a second start has nothing to spare the next. */
    if (status == STATUS_FINE && (run.has_foreseen || run.attempts > 1) &&
        request->isolation != ISOLATION_NONE)
        owners_remember(&ledger, &run.folder);
    return status;
}
