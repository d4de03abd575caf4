/* An attempt is one make, and any further passes, in a fresh sandbox. It starts in the quickest
 * way, and if its record shows that this could have changed a text, the next attempt takes a safer.
 */
#include "run/run.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "judge/assemble.h"
#include "judge/audit.h"
#include "judge/dataflow.h"
#include "judge/passes.h"
#include "judge/units.h"
#include "run/launch.h"
#include "run/leftovers.h"
#include "run/log.h"
#include "run/results.h"
#include "run/setup.h"
#include "run/worker.h"
#include "sandbox/checkout.h"
#include "sandbox/copy.h"
#include "sandbox/extent.h"
#include "sandbox/overlay.h"
#include "sandbox/revision.h"
#include "sandbox/shortfall.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An attempt's results, past the exit statuses. */
enum { AGAIN_IN_COPY = 10, AGAIN_WIDER, AGAIN_COMPILING, AGAIN_SERIALLY, AGAIN_CLEANER };

/* A larger build that fails is not tried again with one job, which would take too long. */
enum { MOST_UNITS_TO_REPEAT = 500 };

struct run {
    struct request *request;
    const char *tree;
    struct builder builder;
    struct session *session;
    struct folder folder;
    struct extent *extent; /* shared, so that an attempt can tell the next */
    struct leftovers leftovers;
};

/* Returns the name by which the build reaches the stage; NULL if a copy must be tried. */
static const char *enter_sandbox(const struct run *run, const char *scratch)
{
    const enum isolation isolation = run->request->isolation;
    const char *stage = folder_stage(&run->folder), *why = NULL;

    extent_choose(run->session, run->tree, &run->builder.sources, scratch, run->extent);
    setup_parts(run->session, scratch);
    run->session->in_place = isolation == ISOLATION_NONE;
    run->session->substitutes = !run->request->compiles && !run->session->in_place;
    run->session->widens = isolation < ISOLATION_COPY && !run->extent->is_final;
    if (isolation == ISOLATION_COPY)
        copy_sandbox(run->session, scratch, run->folder.out);
    else if (isolation != ISOLATION_NONE)
        stage = overlay_enter(run->session, scratch, &run->folder, &why);
    if (why && isolation == ISOLATION_OVERLAY)
        diag_fatal("no overlay here (%s); leave --isolation out to use a private copy", why);
    if (why && run->request->verbose)
        diag_warn("no overlay here (%s), so the tree is copied", why);
    if (stage && run->request->revision &&
        (why = revision_present(run->session, scratch, run->tree, run->request->revision)))
        diag_fatal("%s", why);
    if (stage)
        leftovers_clear(&run->leftovers, run->session);
    return stage;
}

/* Tells whether trouble is worth an attempt with one job: the Makefile may not be written for -j.
 */
static bool may_repeat(const struct run *run, const struct history *history)
{
    const struct request *const request = run->request;

    return run->builder.takes_jobs && !request->chose_jobs && request->jobs.tokens >= 0 &&
           !history->session->in_place && history->session->next_id > 1 &&
           history->candidates.count <= MOST_UNITS_TO_REPEAT;
}

/* Only the first pass can show a race, since the others rewrite files on purpose. */
static int run_passes(const struct run *run, struct history *history, struct inventory *inventory,
                      bool *raced)
{
    struct session *const session = history->session;
    const char *const folder = mem_format("%s%s", session->prefix, run->tree);
    const int status = launch_build(run->request, session, &run->builder, folder);

    history_update(history);
    *inventory = inventory_take(session);
    *raced = may_repeat(run, history) && passes_saw_race(history);
    /* These may fail, for want of a vendor's file that they hide. */
    for (enum pass pass = PASS_SOURCES_NEW; status == 0 && pass <= PASS_STAMPS_GONE; pass++) {
        if (!passes_wanted(history, inventory, pass))
            continue;
        session->pass = pass;
        launch_build(run->request, session, &run->builder, folder);
        history_update(history);
    }
    return status;
}

/* Returns why putting compiles off may have changed the build's course, or NULL. */
static const char *doubt_substitution(const struct history *history, int status)
{
    const struct note *const stuck = history_find(history, ENTRY_STUCK);
    const struct note *const guess = history_find(history, ENTRY_GUESS);

    if (!history->session->substitutes || history->session->broken)
        return NULL;
    if (stuck)
        return mem_format("a step could not be done late (%.*s)", (int)strcspn(stuck->first, "\n"),
                          stuck->first);
    if (guess && status != 0 && !history_find(history, ENTRY_FAILED))
        return mem_format("make failed, perhaps for want of real objects in %s", guess->first);
    const struct leak leak = dataflow_find(history, ENTRY_GUESS);
    return leak.cause ? mem_format("%s depends on %s", path_base(leak.path), leak.cause->first)
                      : NULL;
}

static int attempt(const char *scratch, void *context)
{
    const struct run *const run = context;
    const char *const here = path_resolve("."), *const stage = enter_sandbox(run, scratch);
    struct results results = {.request = run->request, .config.tree = mem_strdup(run->tree)};

    if (!stage)
        return AGAIN_IN_COPY;
    struct history history = {.session = setup_share(run->session, scratch, stage)};
    struct inventory inventory;
    bool raced;
    const int status = run_passes(run, &history, &inventory, &raced);
    const char *const shortfall =
        run->request->isolation < ISOLATION_COPY
            ? shortfall_find(history.session, status != 0 || history_find(&history, ENTRY_FAILED))
            : NULL;
    if (shortfall && run->request->isolation == ISOLATION_OVERLAY)
        diag_fatal("an overlay cannot serve (%s); leave --isolation out to use a private copy",
                   shortfall);
    if (shortfall)
        return AGAIN_IN_COPY;
    const struct note *const escape = history_find(&history, ENTRY_ESCAPE);
    if (escape) {
        diag_warn("the build reaches the tree by its absolute path (%s), so a private copy cannot "
                  "protect it; use --in-place, which builds in the tree itself",
                  escape->first);
        return STATUS_FAILED;
    }
    if (history.session->widens && extent_widen(run->extent, &history, run->tree))
        return AGAIN_WIDER;
    units_decide(&history);
    const char *const leftover = leftovers_review(
        &run->leftovers,
        &(struct leftovers_attempt){run->request, &run->builder,
                                    mem_format("%s%s", history.session->prefix, run->tree),
                                    &history, &inventory, status});
    if (leftover && run->request->explains)
        diag_warn("starting again, because %s", leftover);
    if (leftover)
        return AGAIN_CLEANER;
    const char *const doubt = doubt_substitution(&history, status);
    if (raced ||
        (may_repeat(run, &history) && (status != 0 || history_find(&history, ENTRY_FAILED))))
        return AGAIN_SERIALLY;
    if (doubt) {
        diag_warn("%s; starting again with real compiles, as --compile does", doubt);
        return AGAIN_COMPILING;
    }
    results_gather(&results, &history);
    if (status != 0)
        strvec_adopt(&results.config.problems, log_failure(history.session, status));
    audit_check(&history, &inventory, &results.config);
    leftovers_name(&run->leftovers, history.session, &results.config);
    if (results.config.problems.count == 0)
        results.hint =
            mem_format("%s%s",
                       run->request->build
                           ? "The command compiles nothing"
                           : "The goal compiles nothing; name one that does, as in `gmpp run -- "
                             "GOAL` or `make preprocess GOALS=GOAL`",
                       log_tail(history.session));
    if (run->request->isolation < ISOLATION_COPY) {
        overlay_leave(history.session);
        if (chdir(here) != 0)
            diag_fatal("cannot return to %s:", here);
    }
    return results_publish(&results, &run->folder);
}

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

int run_make(struct request *request)
{
    struct run run = {.request = request, .tree = setup_tree(request)};

    run.extent = mem_share(sizeof *run.extent);
    run.leftovers = leftovers_open();
    run.session = setup_compilers(request);
    run.builder = builder_choose(request, run.tree);
    const char *const top = checkout_top(run.tree);
    choose_temporary(top ? top : run.tree);
    folder_open(&run.folder, request->out, request->config);
    for (;;) {
        const int status = worker_run(&run.folder, attempt, &run);
        if (status == AGAIN_IN_COPY)
            request->isolation = ISOLATION_COPY;
        else if (status == AGAIN_COMPILING)
            request->compiles = true;
        else if (status == AGAIN_SERIALLY)
            jobs_open(&request->jobs, 1);
        else if (status != AGAIN_WIDER && status != AGAIN_CLEANER)
            return status;
        if (status == AGAIN_SERIALLY && request->verbose)
            diag_warn("starting again with one job, in case the Makefile is not written for -j");
    }
}
