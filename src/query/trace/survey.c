/* A *tracing* gets one unit's trace: from the store if it is there, and otherwise from the
 * compiler.
 *
 * One run of the compiler is usually enough. But its output may show that the copies were not what
 * it needed: it entered a file that was not marked, or its dialect was not the one guessed. The
 * plan is then mended, and the compiler runs again, until there is nothing more to learn. */
#include "query/trace/survey.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/invocation.h"
#include "query/trace/assemble.h"
#include "query/trace/launch.h"
#include "query/trace/messages.h"
#include "query/trace/retarget.h"
#include "query/trace/scratch.h"
#include "query/trace/stored.h"
#include "query/trace/versions.h"
#include "query/trace/whatif.h"
#include "record/fresh.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_AT_ONCE = 64 };
/* For #lines and pragmas. One that differs each time that its file is read would never settle. */
enum { MOST_MENDINGS = 8 };
/* A wrapper that reads a file of a new name each time would never settle either. */
enum { MOST_RUNS = 200 };

/* The units of one build nearly always have one dialect, so the last is the guess for the next. */
static struct dialect last_dialect = {.raw_strings = true};
static unsigned nesting; /* of surveys; they share the scratch folder */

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

struct surveyor {
    const struct survey *survey;
    const struct premise *premise;
    struct map told; /* the errors that have been printed */
    size_t untold;   /* units that failed with one of those again */
};

/* Notes that the compiler enters a file, and tells whether that calls for other copies. */
static bool learn_file(struct tracing *tracing, const struct file *file)
{
    const struct config *const config = tracing->filemap.unit->config;
    const unsigned traits = tracing->plan.traits;
    const size_t count = tracing->plan.lessons.count;
    struct lesson *const lesson = copies_lesson(&tracing->plan, config, file);

    lesson->is_traced = assemble_traces(config, file, tracing->terms.system_file);
    return (tracing->plan.lessons.count > count &&
            copies_is_marked(&tracing->plan, config, lesson)) ||
           ((tracing->plan.traits ^ traits) & TRAIT_HIDES_PUSHES);
}

static void make_plan(struct tracing *tracing)
{
    const struct unit *const unit = tracing->filemap.unit;
    struct map entered = {0};

    tracing->plan = (struct plan){.dialect = last_dialect, .is_guess = true};
    for (size_t i = 0; i < unit->preprocess.count; i++)
        if (strstr(unit->preprocess.items[i], "__DATE__") ||
            strstr(unit->preprocess.items[i], "__TIME"))
            tracing->plan.traits = TRAIT_DATED;
    for (size_t i = 0; i < unit->read_count; i++)
        map_add(&entered, unit->config->files[unit->reads[i]].path);
    for (size_t i = 0; i < tracing->filemap.names.count; i++) {
        const struct file *const file = tracing->filemap.items[i].version;
        if (file && map_find(&entered, file->path))
            learn_file(tracing, file);
    }
    map_free(&entered);
}

/* Starts a tracing with nothing learnt. epoch is what __DATE__ and __TIME__ are to give. */
static void tracing_open(struct tracing *tracing, const struct unit *unit, int64_t epoch)
{
    *tracing = (struct tracing){.terms.epoch = epoch,
                                .trace.unit = unit,
                                .launch = {LAUNCH_TRACE,
                                           .is_laid_out = !unit->watched && !unit->may_be_watched,
                                           .epoch = epoch}};
}

static char *start_compiler(struct tracing *tracing)
{
    if (++tracing->runs > MOST_RUNS)
        return mem_strdup("its compiler reads other files each time that it is run");
    return launch_start(&tracing->launch, &tracing->filemap, &tracing->plan);
}

/* Each of the learn_ functions tells whether the compiler must run again. */
static bool learn_way(struct tracing *tracing)
{
    if (tracing->launch.result.seen.watched || tracing->launch.is_laid_out ||
        tracing->filemap.unit->watched)
        return false;
    return tracing->launch.is_laid_out = true;
}

static bool learn_names(struct tracing *tracing)
{
    const struct lookups *const seen = &tracing->launch.result.seen;
    bool again = false;

    for (size_t i = 0; i < seen->count; i++) {
        const char *const name = seen->items[i].name;
        const enum lookup_kind kind = seen->items[i].kind;
        const struct lookup *found = filemap_find(&tracing->filemap, name);
        if (found && (found->kind != LOOKUP_PRESENT || kind != LOOKUP_READ ||
                      map_find(&tracing->filemap.extras, name)))
            continue;
        const bool was_disguised = found != NULL;
        found = filemap_look(&tracing->filemap, name, kind);
        again |= kind != LOOKUP_PROGRAM &&
                 (was_disguised || found->is_made || found->kind != kind ||
                  (found->version && map_find(&tracing->plan.lessons, found->version->path)));
    }
    return again;
}

static bool learn_dialect(struct tracing *tracing)
{
    const struct dialect guess = tracing->plan.dialect;
    bool again = false;

    if (instrument_dialect(&tracing->launch.result.text, &tracing->plan.dialect))
        last_dialect = tracing->plan.dialect;
    tracing->plan.is_guess = false;
    for (size_t i = 0; i < tracing->plan.lessons.count &&
                       lex_dialect_number(guess) != lex_dialect_number(tracing->plan.dialect);
         i++) {
        const struct lesson *const lesson = tracing->plan.lessons.entries[i].value;
        const struct source *guessed = NULL, *source = NULL;
        if (!copies_is_marked(&tracing->plan, tracing->filemap.unit->config, lesson))
            continue;
        free(versions_scan(tracing->filemap.unit, lesson->file, guess, true, &guessed));
        free(versions_scan(tracing->filemap.unit, lesson->file, tracing->plan.dialect, false,
                           &source));
        again |= guessed != source;
    }
    return again;
}

static bool learn_numbers(struct tracing *tracing, const struct remarks *remarks)
{
    bool again = false;

    for (size_t i = 0; i < remarks->numbered_count; i++) {
        const struct numbered *const numbered = &remarks->numbered[i];
        struct lesson *const lesson =
            copies_lesson(&tracing->plan, tracing->filemap.unit->config, numbered->file);
        if (!lesson->numbers)
            lesson->numbers = mem_alloc(numbered->source->directive_count, sizeof(uint32_t));
        again |= lesson->numbers[numbered->directive] != numbered->number;
        lesson->numbers[numbered->directive] = numbered->number;
    }
    return again;
}

static bool learn_pragmas(struct tracing *tracing, const struct remarks *remarks)
{
    const struct unit *const unit = tracing->filemap.unit;
    bool are_known = remarks->pragma_count == tracing->pragma_count;

    for (size_t i = 0; are_known && i < remarks->pragma_count; i++)
        are_known = remarks->pragmas[i].file == tracing->pragmas[i].file &&
                    remarks->pragmas[i].line == tracing->pragmas[i].line;
    if (are_known || tracing->plan.dialect.clang || tracing->plan.dialect.assembler ||
        unit->profile || unit->kind == UNIT_SCRIPT)
        return false;
    tracing->pragma_count = 0;
    for (size_t i = 0; i < remarks->pragma_count; i++)
        *MEM_APPEND(tracing->pragmas, tracing->pragma_count) = remarks->pragmas[i];
    const bool was_retargeted = tracing->is_retargeted;
    tracing->is_retargeted = retarget_plan(&tracing->plan, &tracing->filemap, remarks,
                                           tracing->launch.is_laid_out, &tracing->terms.notice);
    return tracing->is_retargeted || was_retargeted;
}

/* Makes the trace of the run that has ended, unless the compiler must run again. */
static bool learn(struct tracing *tracing)
{
    struct trace *const trace = &tracing->trace;
    const struct config *const config = trace->unit->config;
    struct remarks remarks = {0};

    if (learn_way(tracing))
        return true;
    bool again = learn_names(tracing);
    again |= learn_dialect(tracing);
    trace->dialect = tracing->plan.dialect;
    trace->failure = tracing->launch.result.status != 0
                         ? messages_tidy(tracing->launch.result.messages.data)
                         : NULL;
    part_cut(&trace->reel, &tracing->launch.result.text, trace->dialect);
    const size_t named = tracing->filemap.names.count;
    char *const error = assemble_trace(trace, &tracing->filemap, tracing->terms.system_file,
                                       tracing->filemap.premise->needs, &remarks);
    for (size_t i = named; i < tracing->filemap.names.count; i++)
        again |=
            tracing->filemap.items[i].version != NULL; /* a name that was not seen being opened */
    for (size_t i = 0; i < trace->file_count; i++)
        again |= learn_file(tracing, trace->files[i]);
    if (!again && (learn_numbers(tracing, &remarks) || learn_pragmas(tracing, &remarks))) {
        again = true;
        if (++tracing->mendings > MOST_MENDINGS)
            tracing->error =
                mem_strdup("a #line or a #pragma GCC differs each time that it is read");
    }
    if (!again && error)
        tracing->error = mem_strdup(error);
    else if (!again && remarks.unmarked && !trace->failure)
        tracing->error = mem_format("gmpp cannot follow the way that its compiler reaches %s",
                                    names_of(config, remarks.unmarked->path));
    free(error);
    free(remarks.numbered);
    free(remarks.pragmas);
    return again;
}

/* The record has only those of the build's files that some unit read. */
static char *check_extras(const struct filemap *filemap)
{
    if (!filemap->lost)
        return NULL;
    return mem_format(
        "it now asks for %s, which the build writes and the record lacks; %s", filemap->lost,
        filemap->unit->config->what_if.count > 0 ? "run gmpp with that flag" : "run `gmpp update`");
}

static bool has_own_shape(const struct unit *unit)
{
    struct invocation call;

    invocation_parse(&call, unit->preprocess.items);
    const bool has = (call.classes & CLASSES_SHAPE) != 0;
    invocation_free(&call);
    return has;
}

/* The marks must change nothing, so the tokens must be those of the .i. */
static char *check_against_record(const struct tracing *tracing)
{
    const struct unit *const unit = tracing->filemap.unit;
    struct reel recorded = {0};
    struct buf text = {0};

    if (tracing->filemap.is_altered || unit->failure || tracing->is_retargeted)
        return check_extras(&tracing->filemap);
    if (tracing->trace.failure)
        return mem_format("its compiler now fails on the files that it had:\n%s",
                          tracing->trace.failure);
    char *const error = config_read_output(unit, &text);
    part_cut(&recorded, &text, tracing->trace.dialect);
    const bool is_same = part_fingerprint(&recorded) == part_fingerprint(&tracing->trace.reel);
    part_release(&recorded);
    buf_free(&text);
    if (error || is_same || has_own_shape(unit))
        return error;
    if (tracing->filemap.is_replaced)
        return mem_strdup("its compiler has been replaced, and prints other text; run gmpp update");
    if (!unit->watched)
        return mem_strdup("its record is stale: its compiler now prints other text, perhaps for a "
                          "file that has come or gone; run gmpp again");
    return mem_strdup("its compiler now prints other text than its .i has; run gmpp again");
}

/* Completes tracing->trace, which is then the caller's. Returns NULL or, to free, why there is
 * none.
 */
static char *tracing_finish(struct tracing *tracing)
{
    struct trace *const trace = &tracing->trace;

    if (tracing->is_stored)
        return assemble_trace(trace, &tracing->filemap, tracing->terms.system_file,
                              tracing->filemap.premise->needs, NULL);
    while (!tracing->error) {
        launch_finish(&tracing->launch, &tracing->filemap);
        if (!learn(tracing) || tracing->error)
            break;
        trace_free(trace);
        trace->unit = tracing->filemap.unit;
        watch_free_rerun(&tracing->launch.result);
        tracing->error = start_compiler(tracing);
    }
    char *const error = tracing->error ? tracing->error : check_against_record(tracing);
    tracing->terms.is_dated = (tracing->plan.traits & TRAIT_DATED) != 0;
    /* A failure may be the machine's, and so is never stored. Nor is what hangs on unseen misses.
     */
    if (!error && !trace->failure &&
        !(tracing->launch.is_laid_out && tracing->filemap.is_altered) &&
        !(tracing->filemap.is_replaced && tracing->filemap.as_recorded))
        stored_save(trace, &tracing->filemap, &tracing->terms);
    return error;
}

/* Frees all but the trace. */
static void tracing_close(struct tracing *tracing)
{
    watch_free_rerun(&tracing->launch.result);
    copies_free_plan(&tracing->plan);
    filemap_close(&tracing->filemap);
    free(tracing->terms.notice);
    free(tracing->pragmas);
}

/* Loads a unit's trace, or starts its compiler. */
static void start(const struct surveyor *surveyor, struct tracing *tracing, size_t index)
{
    const struct survey *const survey = surveyor->survey;
    const struct premise *const premise = surveyor->premise;
    const struct unit *const unit = survey->units[index];

    /* With one time for all the units, __TIME__ makes no difference between them. */
    tracing_open(tracing, unit, survey->units[0]->config->units[0].time);
    tracing->terms.system_file = survey->system_file;
    filemap_open(&tracing->filemap, unit, premise,
                 premise->as_recorded ? premise->as_recorded[index] : unit->config->as_recorded);
    tracing->is_stored = stored_load(&tracing->trace, &tracing->filemap, &tracing->terms);
    if (tracing->is_stored) {
        last_dialect = tracing->trace.dialect;
    } else {
        make_plan(tracing);
        tracing->error = start_compiler(tracing);
    }
}

/* A mistake in one header may fail every unit, and is printed once. */
static void warn_of_failure(struct surveyor *surveyor, const struct trace *trace)
{
    char *const error = messages_first_error(trace->failure);

    if (map_add(&surveyor->told, error))
        diag_warn("no answer for %s (%s): it does not preprocess:\n%s", trace->unit->source,
                  trace->unit->object, trace->failure);
    else
        surveyor->untold++;
    free(error);
}

static bool conclude(struct surveyor *surveyor, struct tracing *tracing, size_t index)
{
    static struct map notices;
    struct trace *const trace = &tracing->trace;
    char *const error = tracing_finish(tracing);
    const bool is_quiet = surveyor->premise->is_quiet;
    const bool fine = !error && (!trace->failure || surveyor->premise->takes_failed);

    if (!is_quiet && tracing->terms.notice && map_add(&notices, tracing->terms.notice))
        diag_warn("%s", tracing->terms.notice);
    tracing_close(tracing);
    if (fine && !is_quiet && !surveyor->premise->words)
        whatif_warn(trace);
    if (fine)
        surveyor->survey->visit(trace, index, surveyor->survey->context);
    else if (error && !is_quiet)
        diag_warn("no answer for %s (%s): %s", trace->unit->source, trace->unit->object, error);
    else if (!is_quiet)
        warn_of_failure(surveyor, trace);
    if (!fine || !surveyor->premise->hands_over)
        trace_free(trace);
    free(error);
    scratch_heed_signals();
    return fine;
}

static void leave(void)
{
    if (--nesting == 0)
        scratch_close();
}

bool survey_ask(const struct survey *survey, const struct premise *premise)
{
    struct surveyor surveyor = {.survey = survey, .premise = premise};
    const size_t count = survey->unit_count, processors = proc_processors();
    const size_t width = processors < MOST_AT_ONCE ? processors + 1 : MOST_AT_ONCE;
    struct tracing *const tracings = mem_alloc(width, sizeof *tracings);
    bool fine = true;

    nesting++;
    for (size_t started = 0, done = 0; done < count; done++) {
        for (; started < count && started < done + width; started++)
            start(&surveyor, &tracings[started % width], started);
        fine &= conclude(&surveyor, &tracings[done % width], done);
    }
    leave();
    if (surveyor.untold > 0)
        diag_warn("no answer for %zu more unit%s, with the same error", surveyor.untold,
                  text_plural(surveyor.untold));
    map_free(&surveyor.told);
    free(tracings);
    return fine;
}

bool survey_run(const struct survey *survey)
{
    return survey_ask(survey, &(struct premise){0});
}

static void keep(const struct trace *trace, size_t unit, void *context)
{
    (void)unit;
    *(struct trace *)context = *trace;
}

bool survey_one(const struct unit *unit, const char *system_file, const struct premise *premise,
                struct trace *trace)
{
    struct premise handing = *premise;

    *trace = (struct trace){0};
    handing.hands_over = true;
    return survey_ask(&(struct survey){&unit, 1, system_file, keep, trace}, &handing);
}

/* Units that differ only in their macros, folders and sources have one dialect. */
static char *kind_of(const struct unit *unit)
{
    char *const *const words = unit->preprocess.items;
    struct buf kind = {0};

    buf_format(&kind, "%s %s", unit->compiler, path_suffix(unit->source));
    for (size_t i = 0; i + 1 < unit->preprocess.count; i++)
        if (!text_after(words[i], "-D") && !text_after(words[i], "-U") &&
            !text_after(words[i], "-I"))
            buf_format(&kind, " %s", words[i]);
    return buf_take(&kind);
}

struct dialect dialect_of(const struct unit *unit)
{
    static struct map known;
    const size_t count = known.count;
    struct dialect *const dialect = map_value(map_adopt(&known, kind_of(unit)), sizeof *dialect);

    if (known.count > count) {
        struct trace trace;
        survey_one(
            unit, NULL,
            &(struct premise){.needs = TRACE_BRANCHES, .takes_failed = true, .is_quiet = true},
            &trace);
        *dialect = trace.dialect;
        trace_free(&trace);
    }
    return *dialect;
}

bool survey_is_altered(const struct unit *unit)
{
    return unit->config->what_if.count > 0 ||
           (!unit->config->as_recorded && fresh_unit_change(unit));
}

char *survey_rerun(const struct unit *unit, int64_t epoch, struct rerun *rerun)
{
    const struct premise premise = {0};
    struct tracing tracing;
    char *error;

    nesting++;
    tracing_open(&tracing, unit, epoch);
    tracing.launch.kind = LAUNCH_PLAIN;
    filemap_open(&tracing.filemap, unit, &premise, unit->config->as_recorded);
    while (!(error = start_compiler(&tracing))) {
        launch_finish(&tracing.launch, &tracing.filemap);
        if (!learn_way(&tracing) && !learn_names(&tracing))
            break;
        watch_free_rerun(&tracing.launch.result);
    }
    *rerun = tracing.launch.result;
    tracing.launch.result = (struct rerun){0};
    tracing_close(&tracing);
    leave();
    return error;
}
