#include "query/trace/pass.h"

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
static bool learn_file(struct pass *pass, const struct file *file)
{
    const struct config *const config = pass->world.unit->config;
    const unsigned traits = pass->plan.traits;
    const size_t count = pass->plan.lessons.count;
    struct lesson *const lesson = copies_lesson(&pass->plan, config, file);

    lesson->is_traced = assemble_traces(config, file, pass->terms.system_file);
    return (pass->plan.lessons.count > count && copies_is_marked(&pass->plan, config, lesson)) ||
           ((pass->plan.traits ^ traits) & TRAIT_HIDES_PUSHES);
}

static void make_plan(struct pass *pass)
{
    const struct unit *const unit = pass->world.unit;
    struct map entered = {0};

    pass->plan = (struct plan){.dialect = last_dialect, .is_guess = true};
    for (size_t i = 0; i < unit->preprocess.count; i++)
        if (strstr(unit->preprocess.items[i], "__DATE__") ||
            strstr(unit->preprocess.items[i], "__TIME"))
            pass->plan.traits = TRAIT_DATED;
    for (size_t i = 0; i < unit->read_count; i++)
        map_add(&entered, unit->config->files[unit->reads[i]].path);
    for (size_t i = 0; i < pass->world.names.count; i++) {
        const struct file *const file = pass->world.items[i].version;
        if (file && map_find(&entered, file->path))
            learn_file(pass, file);
    }
    map_free(&entered);
}

static char *start_compiler(struct pass *pass)
{
    if (++pass->runs > MOST_RUNS)
        return mem_strdup("its compiler reads other files each time that it is run");
    return launch_start(&pass->launch, &pass->world, &pass->plan);
}

static struct launch launch_of(const struct pass *pass, enum launch_kind kind)
{
    const struct unit *const unit = pass->world.unit;

    return (struct launch){.kind = kind,
                           .is_laid_out = !unit->watched && !unit->may_be_watched,
                           .epoch = pass->terms.epoch};
}

void pass_start(struct pass *pass)
{
    pass->trace.unit = pass->world.unit;
    pass->is_stored = stored_load(&pass->trace, &pass->world, &pass->terms);
    if (pass->is_stored) {
        last_dialect = pass->trace.dialect;
        return;
    }
    make_plan(pass);
    pass->launch = launch_of(pass, LAUNCH_TRACE);
    pass->error = start_compiler(pass);
}

/* Each of the learn_ functions tells whether the compiler must run again. */
static bool learn_way(struct pass *pass)
{
    if (pass->launch.seen.watched || pass->launch.is_laid_out || pass->world.unit->watched)
        return false;
    return pass->launch.is_laid_out = true;
}

static bool learn_names(struct pass *pass)
{
    const struct lookups *const seen = &pass->launch.seen;
    bool again = false;

    for (size_t i = 0; i < seen->count; i++) {
        const char *const name = seen->items[i].name;
        const enum lookup_kind kind = seen->items[i].kind;
        const struct lookup *found = world_find(&pass->world, name);
        if (found && (found->kind != LOOKUP_PRESENT || kind != LOOKUP_READ ||
                      map_find(&pass->world.extras, name)))
            continue;
        const bool was_disguised = found != NULL;
        found = world_look(&pass->world, name, kind);
        again |= kind != LOOKUP_PROGRAM &&
                 (was_disguised || found->is_made || found->kind != kind ||
                  (found->version && map_find(&pass->plan.lessons, found->version->path)));
    }
    return again;
}

static bool learn_dialect(struct pass *pass)
{
    const struct dialect guess = pass->plan.dialect;
    bool again = false;

    if (instrument_dialect(&pass->launch.output, &pass->plan.dialect))
        last_dialect = pass->plan.dialect;
    pass->plan.is_guess = false;
    for (size_t i = 0; i < pass->plan.lessons.count &&
                       lex_dialect_number(guess) != lex_dialect_number(pass->plan.dialect);
         i++) {
        const struct lesson *const lesson = pass->plan.lessons.entries[i].value;
        const struct source *guessed = NULL, *source = NULL;
        if (!copies_is_marked(&pass->plan, pass->world.unit->config, lesson))
            continue;
        free(versions_scan(pass->world.unit, lesson->file, guess, true, &guessed));
        free(versions_scan(pass->world.unit, lesson->file, pass->plan.dialect, false, &source));
        again |= guessed != source;
    }
    return again;
}

static bool learn_numbers(struct pass *pass, const struct remarks *remarks)
{
    bool again = false;

    for (size_t i = 0; i < remarks->numbered_count; i++) {
        const struct numbered *const numbered = &remarks->numbered[i];
        struct lesson *const lesson =
            copies_lesson(&pass->plan, pass->world.unit->config, numbered->file);
        if (!lesson->numbers)
            lesson->numbers = mem_alloc(numbered->source->directive_count, sizeof(uint32_t));
        again |= lesson->numbers[numbered->directive] != numbered->number;
        lesson->numbers[numbered->directive] = numbered->number;
    }
    return again;
}

static bool learn_pragmas(struct pass *pass, const struct remarks *remarks)
{
    const struct unit *const unit = pass->world.unit;
    uint64_t places = 0;

    for (size_t i = 0; i < remarks->pragma_count; i++)
        places += (uintptr_t)remarks->pragmas[i].file * 31 + remarks->pragmas[i].line;
    if (places == pass->pragma_places || pass->plan.dialect.clang || pass->plan.dialect.assembler ||
        unit->profile || unit->kind == UNIT_SCRIPT)
        return false;
    pass->pragma_places = places;
    const bool was_retargeted = pass->is_retargeted;
    pass->is_retargeted =
        retarget_plan(&pass->plan, &pass->world, remarks, &pass->launch, &pass->terms.notice);
    return pass->is_retargeted || was_retargeted;
}

/* Makes the trace of the run that has ended, unless the compiler must run again. */
static bool learn(struct pass *pass)
{
    struct trace *const trace = &pass->trace;
    const struct config *const config = trace->unit->config;
    struct remarks remarks = {0};

    if (learn_way(pass))
        return true;
    bool again = learn_names(pass);
    again |= learn_dialect(pass);
    trace->dialect = pass->plan.dialect;
    trace->failure = pass->launch.status != 0 ? messages_tidy(pass->launch.messages.data) : NULL;
    part_cut(&trace->reel, &pass->launch.output, trace->dialect);
    const size_t named = pass->world.names.count;
    char *const error = assemble_trace(trace, &pass->world, pass->terms.system_file,
                                       pass->world.premise->needs, &remarks);
    for (size_t i = named; i < pass->world.names.count; i++)
        again |= pass->world.items[i].version != NULL; /* a name that was not seen being opened */
    for (size_t i = 0; i < trace->file_count; i++)
        again |= learn_file(pass, trace->files[i]);
    if (!again && (learn_numbers(pass, &remarks) || learn_pragmas(pass, &remarks))) {
        again = true;
        if (++pass->mendings > MOST_MENDINGS)
            pass->error = mem_strdup("a #line or a #pragma GCC differs each time that it is read");
    }
    if (!again && error)
        pass->error = mem_strdup(error);
    else if (!again && remarks.unmarked && !trace->failure)
        pass->error = mem_format("gmpp cannot follow the way that its compiler reaches %s",
                                 names_of(config, remarks.unmarked->path));
    free(error);
    free(remarks.numbered);
    free(remarks.pragmas);
    return again;
}

/* The record has only those of the build's files that some unit read. */
static char *check_extras(const struct world *world)
{
    if (!world->lost)
        return NULL;
    return mem_format(
        "it now asks for %s, which the build writes and the record lacks; %s", world->lost,
        world->unit->config->what_if.count > 0 ? "run gmpp with that flag" : "run `gmpp update`");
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
static char *check_against_record(const struct pass *pass)
{
    const struct unit *const unit = pass->world.unit;
    struct reel recorded = {0};
    struct buf text = {0};

    if (pass->world.is_altered || unit->failure || pass->is_retargeted)
        return check_extras(&pass->world);
    if (pass->trace.failure)
        return mem_format("its compiler now fails on the files that it had:\n%s",
                          pass->trace.failure);
    char *const error = config_read_output(unit, &text);
    part_cut(&recorded, &text, pass->trace.dialect);
    const bool is_same = part_fingerprint(&recorded) == part_fingerprint(&pass->trace.reel);
    part_release(&recorded);
    buf_free(&text);
    if (error || is_same || has_own_shape(unit))
        return error;
    if (pass->world.is_replaced)
        return mem_strdup("its compiler has been replaced, and prints other text; run gmpp update");
    if (!unit->watched)
        return mem_strdup("its record is stale: its compiler now prints other text, perhaps for a "
                          "file that has come or gone; run gmpp again");
    return mem_strdup("its compiler now prints other text than its .i has; run gmpp again");
}

char *pass_finish(struct pass *pass)
{
    struct trace *const trace = &pass->trace;

    if (pass->is_stored)
        return assemble_trace(trace, &pass->world, pass->terms.system_file,
                              pass->world.premise->needs, NULL);
    while (!pass->error) {
        launch_finish(&pass->launch, &pass->world);
        if (!learn(pass) || pass->error)
            break;
        trace_free(trace);
        trace->unit = pass->world.unit;
        launch_free(&pass->launch);
        pass->error = start_compiler(pass);
    }
    char *const error = pass->error ? pass->error : check_against_record(pass);
    pass->terms.is_dated = (pass->plan.traits & TRAIT_DATED) != 0;
    /* A failure may be the machine's, and so is never stored. Nor is what hangs on unseen misses.
     */
    if (!error && !trace->failure && !(pass->launch.is_laid_out && pass->world.is_altered) &&
        !(pass->world.is_replaced && pass->world.as_recorded))
        stored_save(trace, &pass->world, &pass->terms);
    return error;
}

char *pass_run_plain(struct pass *pass)
{
    char *error;

    pass->launch = launch_of(pass, LAUNCH_PLAIN);
    while (!(error = start_compiler(pass))) {
        launch_finish(&pass->launch, &pass->world);
        if (!learn_way(pass) && !learn_names(pass))
            break;
        launch_free(&pass->launch);
    }
    return error;
}

void pass_close(struct pass *pass)
{
    launch_free(&pass->launch);
    copies_free_plan(&pass->plan);
    world_close(&pass->world);
    free(pass->terms.notice);
}
