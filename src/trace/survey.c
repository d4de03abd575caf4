/* The compiler decides what is live. It is run on a mirror of what the unit read, in which each
 * branch carries a mark, and its output must have the tokens of the recorded .i.
 *
 * A configuration's units share a mirror that holds only what they read. A unit that does not fit
 * it, or that asks after other files, gets one of its own, with links to all else in its folders.
 */
#include "trace/survey.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "cc/words.h"
#include "trace/instrument.h"
#include "trace/parse.h"
#include "trace/replay.h"
#include "trace/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* One run of a compiler. */
struct pass {
    struct record record;
    bool recorded;
    struct mirror own, *mirror;
    pid_t pid;
    int cause; /* errno, if it did not start */
    int out, err;
};

struct surveyor {
    const struct survey *survey;
    char *folder, *probe;
    struct map shared; /* from a configuration's name to its mirror */
    unsigned serial;
    char *epoch; /* about when the units were recorded */
};

static char *new_name(struct surveyor *surveyor)
{
    return mem_format("%s/%u_", surveyor->folder, surveyor->serial++);
}

static void open_mirror(struct surveyor *surveyor, struct mirror *mirror)
{
    char *const root = new_name(surveyor);

    mirror_open(mirror, root, surveyor->survey->system_file);
    free(root);
}

static struct mirror *shared_mirror(struct surveyor *surveyor, const struct config *config)
{
    struct map_entry *const entry = map_enter(&surveyor->shared, config->name);

    if (!entry->value) {
        struct mirror *const mirror = entry->value = mem_alloc(1, sizeof *mirror);
        open_mirror(surveyor, mirror);
        mirror->sparse = true;
    }
    return entry->value;
}

static void start(struct surveyor *surveyor, struct pass *pass, bool alone)
{
    const struct unit *const unit = pass->record.unit;
    char *const response = new_name(surveyor);
    struct replay replay;

    pass->mirror = alone ? NULL : shared_mirror(surveyor, unit->config);
    if (alone || !mirror_add(pass->mirror, &pass->record)) {
        open_mirror(surveyor, pass->mirror = &pass->own);
        mirror_add(pass->mirror, &pass->record);
    }
    replay_make(&replay, pass->mirror, &pass->record, surveyor->probe);
    if (pass->mirror == &pass->own)
        mirror_fill(pass->mirror, &replay.folders);
    if (!env_get(replay.env.items, "SOURCE_DATE_EPOCH"))
        env_set(&replay.env, "SOURCE_DATE_EPOCH", surveyor->epoch);
    words_fit(&replay.argv, response);
    pass->out = proc_open_sink();
    pass->err = proc_open_sink();
    pass->pid = proc_start(&(struct proc){replay.argv.items, unit->compiler, replay.directory,
                                          replay.env.items, 0, pass->out, pass->err});
    pass->cause = errno;
    replay_free(&replay);
    free(response);
}

/* Returns NULL, or why there is no trace. */
static char *finish(const struct surveyor *surveyor, struct pass *pass, struct trace *trace)
{
    const int status = pass->pid < 0 ? PROC_NOT_STARTED : proc_wait(pass->pid);
    struct buf errors = {0};
    char *objection;

    scratch_heed_signals();
    proc_drain_sink(pass->out, &trace->output);
    proc_drain_sink(pass->err, &errors);
    if (status == PROC_NOT_STARTED)
        objection =
            mem_format("cannot run %s: %s", pass->record.unit->compiler, strerror(pass->cause));
    else if (status != 0)
        objection = mem_format("its record may be stale, for its compiler now fails:\n%.*s",
                               (int)errors.length - (errors.length > 0), errors.data);
    else
        objection = parse_trace(trace, &pass->record, pass->mirror, surveyor->probe);
    if (pass->mirror == &pass->own)
        mirror_close(&pass->own);
    buf_free(&errors);
    return objection;
}

static bool conclude(struct surveyor *surveyor, struct pass *pass, size_t index)
{
    const struct unit *const unit = pass->record.unit;
    struct trace trace = {0};
    char *objection = finish(surveyor, pass, &trace);

    if (objection && pass->mirror != &pass->own) {
        free(objection);
        trace_free(&trace);
        start(surveyor, pass, true);
        objection = finish(surveyor, pass, &trace);
    }
    const bool fine = !objection;
    if (fine)
        surveyor->survey->visit(&trace, index, surveyor->survey->context);
    else
        diag_warn("no answer for %s (%s): %s", unit->source, unit->object, objection);
    free(objection);
    trace_free(&trace);
    record_close(&pass->record);
    return fine;
}

/* With one time for all the units, __TIME__ makes no difference between them. */
static char *epoch_of(const struct survey *survey)
{
    char *const path = survey->unit_count > 0 ? config_output_path(survey->units[0]) : NULL;
    struct stat status;

    const bool known = path && stat(path, &status) == 0;
    free(path);
    return mem_format("%jd", known ? (intmax_t)status.st_mtime : 0);
}

static void open_surveyor(struct surveyor *surveyor)
{
    struct buf probe = {0};

    surveyor->epoch = epoch_of(surveyor->survey);
    surveyor->folder = scratch_open();
    surveyor->probe = path_join(surveyor->folder, "probe.h");
    instrument_probe(&probe);
    if (!fs_write_file(surveyor->probe, probe.data, probe.length))
        diag_fatal("cannot write %s:", surveyor->probe);
    buf_free(&probe);
}

static void close_surveyor(struct surveyor *surveyor)
{
    for (size_t i = 0; i < surveyor->shared.count; i++) {
        mirror_close(surveyor->shared.entries[i].value);
        free(surveyor->shared.entries[i].value);
    }
    map_free(&surveyor->shared);
    free(surveyor->probe);
    free(surveyor->epoch);
    scratch_close();
}

bool survey_run(const struct survey *survey)
{
    enum { MOST_AT_ONCE = 64 };
    const size_t processors = proc_processors();
    const size_t width = processors < MOST_AT_ONCE ? processors + 1 : MOST_AT_ONCE;
    struct pass *const passes = mem_alloc(width, sizeof *passes);
    struct surveyor surveyor = {.survey = survey};
    bool fine = true;

    open_surveyor(&surveyor);
    for (size_t started = 0, done = 0; done < survey->unit_count; done++) {
        for (; started < survey->unit_count && started < done + width; started++) {
            struct pass *const pass = &passes[started % width];
            pass->recorded = record_open(&pass->record, survey->units[started]);
            if (pass->recorded)
                start(&surveyor, pass, pass->record.probes || survey->system_file);
        }
        struct pass *const pass = &passes[done % width];
        fine &= pass->recorded && conclude(&surveyor, pass, done);
    }
    close_surveyor(&surveyor);
    free(passes);
    return fine;
}

bool survey_ask(const struct survey *survey, const struct premise *premise)
{
    if (premise->words || premise->substitute_count || premise->insertion.text)
        diag_warn("what-ifs are not followed yet");
    return survey_run(survey);
}

static void keep(const struct trace *trace, size_t unit, void *context)
{
    (void)unit;
    *(struct trace *)context = *trace;
    *(struct trace *)trace = (struct trace){0};
}

bool survey_one(const struct unit *unit, const char *system_file, const struct premise *premise,
                struct trace *trace)
{
    return survey_ask(&(struct survey){&unit, 1, system_file, keep, trace}, premise);
}
