#include "run/attempt.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "inject/journal/fill.h"
#include "record/real.h"
#include "record/stamp.h"
#include "run/carried.h"
#include "run/dry.h"
#include "run/explain.h"
#include "run/judge/assemble.h"
#include "run/judge/audit.h"
#include "run/judge/passes.h"
#include "run/judge/units.h"
#include "run/launch.h"
#include "run/lender.h"
#include "run/log.h"
#include "run/restart.h"
#include "run/results.h"
#include "run/sandbox/borrowed.h"
#include "run/sandbox/extent.h"
#include "run/sandbox/overlay.h"
#include "run/sandbox/refusals.h"
#include "run/sandbox/revision.h"
#include "run/sandbox/shortfall.h"
#include "run/setup.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Returns the name by which the build reaches the stage; NULL if a copy must be tried. */
static const char *enter_sandbox(const struct run *run, const char *scratch)
{
    const enum isolation isolation = run->request->isolation;
    const char *stage = folder_stage(&run->folder), *why = NULL;

    extent_choose(run->session, run->tree, &run->builder.sources, scratch);
    for (size_t i = 0; i < run->request->allowed.count; i++)
        if (!run->request->revision || !session_holds(run->session, run->request->allowed.items[i]))
            extent_allow(run->session, run->request->allowed.items[i]);
    setup_parts(run->session, scratch);
    run->session->in_place = isolation == ISOLATION_NONE;
    run->session->substitutes = !run->request->compiles && !run->session->in_place;
    const char *const real = run->session->in_place ? NULL : real_open(&run->folder);
    if (real) {
        FILL_FIELD(run->session->real, real);
        digest_format(stamp_birth(real), run->session->real_seal);
    }
    run->session->opens_temporary = run->extras->opens_temporary;
    if (isolation == ISOLATION_COPY)
        copy_sandbox(run->session, run->folder.out, run->extras);
    if (isolation < ISOLATION_COPY)
        memcpy(run->session->layers, run->extras->layers, sizeof run->extras->layers);
    if (isolation < ISOLATION_COPY ||
        (isolation == ISOLATION_COPY && !run->extras->cannot_mount && overlay_has_namespace()))
        stage = overlay_enter(run->session, &run->folder, &why);
    if (why && isolation == ISOLATION_COPY) {
        run->extras->cannot_mount = true;
        return NULL;
    }
    if (why && isolation == ISOLATION_OVERLAY)
        diag_fatal("no overlay here (%s); leave --isolation out to use a private copy", why);
    if (why && run->request->verbose)
        diag_warn("no overlay here (%s), so the tree is copied", why);
    if (stage && run->request->revision &&
        (why = revision_present(run->session, scratch, run->tree, run->request->revision)))
        diag_fatal("%s", why);
    return stage;
}

/* Tells whether the several jobs were gmpp's idea, so that it may take them back. */
static bool may_go_serial(const struct run *run)
{
    return run->builder.takes_jobs && !run->request->chose_jobs && run->request->jobs.tokens >= 0 &&
           !run->session->in_place;
}

/* What others do in the checkout meanwhile shows through an overlay, so there a file's time cannot
 * tell whose work it is. The upper layer can. */
static void find_own_objects(const struct session *session, struct inventory *inventory)
{
    char *const upper = overlay_upper(session->scratch, 0);

    for (size_t i = 0; i < inventory->objects.count; i++) {
        const char *const path = inventory->objects.items[i];
        if (*session->prefix || session->in_place ||
            fs_holds(upper, path_below(session->roots[0], path)))
            strvec_add(&inventory->own_objects, path);
    }
    free(upper);
}

/* Sets race to the evidence of one, or to NULL. */
static int run_passes(const struct run *run, struct history *history, struct inventory *inventory,
                      const char **race)
{
    struct session *const session = history->session;
    const char *const folder = mem_format("%s%s", session->prefix, run->tree);
    worker_spare(run->request->is_repeat ? NULL : session);
    const int status = launch_build(run->request, history, &run->builder, folder);

    worker_spare(NULL);
    extent_add_build_folders(history);
    *inventory = inventory_take(session);
    *race = may_go_serial(run) ? restart_serially(history, status) : NULL;
    /* These may fail, for want of a vendor's file that they hide. */
    for (enum pass pass = PASS_SOURCES_NEW;
         status == 0 && !*race && pass <= PASS_STAMPS_GONE && !worker_is_cut_short(); pass++) {
        if (!passes_wanted(history, inventory, pass))
            continue;
        session->pass = pass;
        launch_build(run->request, history, &run->builder, folder);
    }
    find_own_objects(session, inventory);
    return status;
}

/* One attempt, from when its build has ended. */
struct ending {
    const struct run *run;
    const char *here; /* the folder that gmpp was started in */
    struct history *history;
    struct results results;
    pid_t clearing;    /* of the overlay's layers; see proc_meanwhile */
    unsigned attempts; /* of the whole run */
    bool has_left;
    bool is_kept; /* by lender_keep */
};

static void leave_sandbox(struct ending *ending)
{
    const char *const scratch = ending->run->session->scratch;

    if (ending->has_left)
        return;
    ending->has_left = true;
    overlay_leave();
    borrowed_return(scratch);
    if (chdir(ending->here) != 0)
        diag_fatal("cannot return to %s:", ending->here);
    if (getenv("PWD")) /* which a private copy changes, and the record keeps */
        setenv("PWD", ledger_users_path(ending->run->session, getenv("PWD")), 1);
    ending->clearing = proc_meanwhile(overlay_clear, scratch);
}

/* Says why the run starts again in that way, to a user who asked, and returns the way. */
static int again(struct ending *ending, int way, const char *reason)
{
    const struct run *const run = ending->run;
    struct config *const config = &ending->results.config;
    const char *const how = way == AGAIN_SERIALLY    ? " with one job"
                            : way == AGAIN_COMPILING ? " with real compiles, as --compile does"
                            : way == AGAIN_IN_COPY   ? " in a private copy"
                                                     : "";

    /* Real compiles take so long that anyone would wonder. */
    if (run->request->explains || run->request->verbose || way == AGAIN_COMPILING)
        diag_warn("starting again%s, because %s", how, reason);
    if (!config->folder)
        assemble_config(ending->history, config);
    leave_sandbox(ending);
    ending->is_kept = config->unit_count > 0 && lender_keep(config, &run->folder, run->attempts);
    return way;
}

/* The files that are now to be tried may all prove to be the user's. This attempt was then right,
 * so it waits for the others to tell. Returns only in that case, or if it cannot wait. */
static bool await_trial(struct ending *ending, struct digest hidden, const char *reason)
{
    const struct run *const run = ending->run;

    again(ending, AGAIN_CLEANER, reason);
    if (!ending->is_kept)
        return false;
    proc_join(ending->clearing);
    ending->clearing = 0;
    *run->held = hidden;
    ending->attempts = worker_hold(AGAIN_CLEANER);
    *run->held = (struct digest){0};
    lender_take_back(&run->folder, run->attempts);
    ledger_catch_up(run->ledger, ending->history->session);
    return true;
}

/* Returns how the run must go on if a file was hidden wrongly; or else 0. */
static int doubt_hiding(struct ending *ending, const struct trial *trial, int status)
{
    const struct run *const run = ending->run;
    const char *const reason = carried_judge(trial, status);

    if (!reason)
        return 0;
    if (!digest_same(ledger_hidden(run->ledger, ending->history->session), *run->held))
        return again(ending, AGAIN_CLEANER, reason);
    if (run->request->explains || run->request->verbose)
        diag_warn("keeping the results from before that, because %s", reason);
    return AGAIN_HELD;
}

/* Nothing more is compiled or started again for a user who has had enough. */
static int publish_so_far(struct ending *ending)
{
    struct results *const results = &ending->results;

    ending->history->session->busy = 0;
    results_gather(results, ending->history);
    strvec_add(&results->config.problems,
               "stopped while really compiling, so later units are missing");
    leave_sandbox(ending);
    return results_publish(results, &ending->run->folder);
}

/* Returns how the run must go on if the way that it took could have changed a text; or else 0. */
static int doubt_way(struct ending *ending, int status, const char *race)
{
    const struct run *const run = ending->run;
    struct history *const history = ending->history;
    const bool failed = status != 0 || history_find(history, ENTRY_FAILED);
    const char *cause =
        run->request->isolation < ISOLATION_COPY ? shortfall_find(history->session, failed) : NULL;

    if (cause && run->request->isolation == ISOLATION_OVERLAY)
        diag_fatal("an overlay cannot serve (%s); leave --isolation out to use a private copy",
                   cause);
    if (cause)
        return again(ending, AGAIN_IN_COPY, mem_format("an overlay cannot serve (%s)", cause));
    if ((cause = refusals_remedy(history, failed, run->extras)))
        return again(ending, AGAIN_WITH_EXTRAS, mem_format("the build writes to %s", cause));
    if ((cause = refusals_find_original(history))) {
        diag_warn("%s", cause);
        return STATUS_FAILED;
    }
    if (race)
        return again(ending, AGAIN_SERIALLY, race);
    cause = restart_compiling(history, status);
    return cause ? again(ending, AGAIN_COMPILING, cause) : 0;
}

static int build_and_judge(struct ending *ending, const struct trial *trial)
{
    const struct run *const run = ending->run;
    struct history *const history = ending->history;
    struct results *const results = &ending->results;
    struct inventory inventory;
    const char *race, *leftover;
    const int status = run_passes(run, history, &inventory, &race);
    const bool failed = status != 0 || history_find(history, ENTRY_FAILED);

    units_decide(history);
    if (worker_is_cut_short())
        return publish_so_far(ending);
    /* A compile that failed for want of a hidden header would fail at once too. */
    int way = history_find(history, ENTRY_STUCK) && carried_was_missed(trial)
                  ? doubt_hiding(ending, trial, status)
                  : 0;
    if (way || (way = doubt_way(ending, status, race)) ||
        (way = doubt_hiding(ending, trial, status)))
        return way;
    const struct digest hidden = ledger_hidden(run->ledger, history->session);
    if (run->request->explains)
        explain_compiles(history, &results->config);
    const struct cost cost = explain_cost(history, &results->config);
    results_gather(results, history);
    if (status != 0)
        strvec_adopt(&results->config.problems, log_failure(history->session, status));
    refusals_report(history, failed, &results->config);
    audit_check(history, &inventory, &results->config);
    if (results->config.problems.count == 0)
        results->hint =
            mem_format("%s%s",
                       run->request->build
                           ? "The command compiles nothing"
                           : "The goal compiles nothing; name one that does, as in `gmpp run -- "
                             "GOAL` or `make preprocess GOALS=GOAL`",
                       log_tail(history->session));
    if ((leftover = carried_search(trial, &inventory)) && !await_trial(ending, hidden, leftover))
        return AGAIN_CLEANER;
    leave_sandbox(ending);
    if ((leftover = carried_consult(trial)))
        return again(ending, AGAIN_CLEANER, leftover);
    /* Whoever asks for real compiles knows of them. */
    if (history->session->substitutes || ending->attempts > 1)
        explain_print_cost(&cost, ending->attempts, run->request->explains);
    carried_record(trial, &results->config);
    return results_publish(results, &run->folder);
}

int attempt_make(const char *scratch, void *context)
{
    const struct run *const run = context;
    const char *const here = path_resolve("."), *const stage = enter_sandbox(run, scratch);
    struct history history = {0};

    if (!stage)
        return AGAIN_UNSTARTED;
    const struct trial trial = {.ledger = run->ledger,
                                .request = run->request,
                                .builder = &run->builder,
                                .out = run->folder.out,
                                .folder = mem_format("%s%s", run->session->prefix, run->tree),
                                .history = &history};
    carried_hide(&trial, run->session);
    history.session = setup_share(run->session, scratch, stage);
    if (!run->has_foreseen && run->attempts == 1 && dry_foresee(&trial))
        return AGAIN_FORESEEN;
    struct ending ending = {
        run, here, &history, .attempts = run->attempts,
        .results = {.request = run->request, .config.tree = mem_strdup(run->tree)}};
    const int status = build_and_judge(&ending, &trial);
    proc_join(ending.clearing);
    return status;
}
