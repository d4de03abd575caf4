#include "query/trace/survey.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/text.h"
#include "query/trace/messages.h"
#include "query/trace/scratch.h"
#include "query/trace/tracing.h"
#include "record/fresh.h"

#include <stdlib.h>

enum { MOST_AT_ONCE = 64 };

static unsigned nesting; /* of surveys; they share the scratch folder */

struct surveyor {
    const struct survey *survey;
    const struct premise *premise;
    struct map told; /* the errors that have been printed */
    size_t untold;   /* units that failed with one of those again */
};

static void start(const struct surveyor *surveyor, struct tracing *tracing, size_t index)
{
    const struct survey *const survey = surveyor->survey;
    const struct premise *const premise = surveyor->premise;
    const struct unit *const unit = survey->units[index];

    /* With one time for all the units, __TIME__ makes no difference between them. */
    *tracing = (struct tracing){.terms = {.system_file = survey->system_file,
                                          .epoch = survey->units[0]->config->units[0].time}};
    filemap_open(&tracing->filemap, unit, premise,
                 premise->as_recorded ? premise->as_recorded[index] : unit->config->as_recorded);
    tracing_start(tracing);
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

static bool run(struct surveyor surveyor)
{
    const size_t count = surveyor.survey->unit_count, processors = proc_processors();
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

bool survey_ask(const struct survey *survey, const struct premise *premise)
{
    return run((struct surveyor){.survey = survey, .premise = premise});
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

bool survey_is_altered(const struct unit *unit)
{
    return unit->config->what_if.count > 0 ||
           (!unit->config->as_recorded && fresh_unit_change(unit));
}

char *survey_rerun(const struct unit *unit, int64_t epoch, struct rerun *rerun)
{
    const struct premise premise = {0};
    struct tracing tracing = {.terms.epoch = epoch};

    nesting++;
    filemap_open(&tracing.filemap, unit, &premise, unit->config->as_recorded);
    char *const error = tracing_run_plain(&tracing);
    *rerun = (struct rerun){tracing.launch.status, tracing.launch.output, tracing.launch.messages,
                            tracing.launch.seen};
    tracing.launch = (struct launch){0};
    tracing_close(&tracing);
    leave();
    return error;
}
