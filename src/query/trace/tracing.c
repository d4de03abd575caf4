#include "query/trace/tracing.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/cc/invocation.h"
#include "query/trace/assemble.h"
#include "query/trace/messages.h"
#include "query/trace/retarget.h"
#include "query/trace/versions.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

/* For #lines and pragmas. One that differs each time that its file is read would never settle. */
enum { MOST_MENDINGS = 8 };
/* A wrapper that reads a file of a new name each time would never settle either. */
enum { MOST_RUNS = 200 };

/* The units of one build nearly always have one dialect, so the last is the guess for the next. */
static struct dialect last_dialect = {.raw_strings = true};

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

static char *start_compiler(struct tracing *tracing)
{
    if (++tracing->runs > MOST_RUNS)
        return mem_strdup("its compiler reads other files each time that it is run");
    return launch_start(&tracing->launch, &tracing->filemap, &tracing->plan);
}

static struct launch launch_of(const struct tracing *tracing, enum launch_kind kind)
{
    const struct unit *const unit = tracing->filemap.unit;

    return (struct launch){.kind = kind,
                           .is_laid_out = !unit->watched && !unit->may_be_watched,
                           .epoch = tracing->terms.epoch};
}

void tracing_start(struct tracing *tracing)
{
    tracing->trace.unit = tracing->filemap.unit;
    tracing->is_stored = stored_load(&tracing->trace, &tracing->filemap, &tracing->terms);
    if (tracing->is_stored) {
        last_dialect = tracing->trace.dialect;
        return;
    }
    make_plan(tracing);
    tracing->launch = launch_of(tracing, LAUNCH_TRACE);
    tracing->error = start_compiler(tracing);
}

/* Each of the learn_ functions tells whether the compiler must run again. */
static bool learn_way(struct tracing *tracing)
{
    if (tracing->launch.seen.watched || tracing->launch.is_laid_out ||
        tracing->filemap.unit->watched)
        return false;
    return tracing->launch.is_laid_out = true;
}

static bool learn_names(struct tracing *tracing)
{
    const struct lookups *const seen = &tracing->launch.seen;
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

    if (instrument_dialect(&tracing->launch.output, &tracing->plan.dialect))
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
                                           &tracing->launch, &tracing->terms.notice);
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
    trace->failure =
        tracing->launch.status != 0 ? messages_tidy(tracing->launch.messages.data) : NULL;
    part_cut(&trace->reel, &tracing->launch.output, trace->dialect);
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

char *tracing_finish(struct tracing *tracing)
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
        launch_free(&tracing->launch);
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

char *tracing_run_plain(struct tracing *tracing)
{
    char *error;

    tracing->launch = launch_of(tracing, LAUNCH_PLAIN);
    while (!(error = start_compiler(tracing))) {
        launch_finish(&tracing->launch, &tracing->filemap);
        if (!learn_way(tracing) && !learn_names(tracing))
            break;
        launch_free(&tracing->launch);
    }
    return error;
}

void tracing_close(struct tracing *tracing)
{
    launch_free(&tracing->launch);
    copies_free_plan(&tracing->plan);
    filemap_close(&tracing->filemap);
    free(tracing->terms.notice);
    free(tracing->pragmas);
}
