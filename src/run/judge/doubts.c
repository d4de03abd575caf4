#include "run/judge/doubts.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/probe/probe.h"
#include "inject/shim/step.h"
#include "inject/wire/look.h"
#include "inject/wire/rawfile.h"
#include "run/judge/dataflow.h"

#include <fcntl.h>
#include <stdlib.h>

/* What the build as a whole did, against which a step is seen. */
struct survey {
    struct history *history;
    bool links;             /* it put objects together into something that it did not run */
    size_t last_unit;       /* times */
    size_t last_makefile;   /* when make last read one that the build wrote */
    size_t last_influence;  /* when a unit last came to depend on a file that a recipe made */
    struct map writes;      /* from a line to its last note of a write on which a unit may depend */
    struct strvec patterns; /* that $(wildcard) and the like were given */
    struct map asked;       /* the paths of the products on whose being there a unit may depend */
    struct map doubted;     /* from a step's id to its product */
};

static void doubt(struct survey *survey, struct product *product)
{
    if (product->step != 0 && product->step != STEP_UNREAL)
        map_enter(&survey->doubted, history_key(product->step).text)->value = product;
}

/* Also doubts each product that was asked after, if a unit may depend on the answer. */
static void take_survey(struct survey *survey, const struct dataflow *flow)
{
    const struct history *const history = survey->history;

    for (size_t i = 0; i < history->graph.count; i++) {
        const struct product *const product = history->graph.products[i];
        survey->links |=
            product->input_count > 0 && !product->is_copy && !(product->marks & MARK_USED);
    }
    for (size_t i = 0; i < history->candidates.count; i++)
        survey->last_unit = ((const struct candidate *)history->candidates.entries[i].value)->time;
    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind == ENTRY_WROTE && dataflow_from_file(flow, note->first, note->time)) {
            map_enter(&survey->writes, history_key(note->line).text)->value = (void *)note;
            survey->last_influence = note->time;
        }
        if (note->kind == ENTRY_STEERED)
            survey->last_makefile = note->time;
        if (note->kind == ENTRY_LOOKED && *note->first == LOOK_MATCHED)
            strvec_adopt(&survey->patterns,
                         path_clean(note->second ? note->second : "/", note->third));
        if (note->kind != ENTRY_TESTED ||
            !(note->second || dataflow_from_line(flow, note->line, note->time)))
            continue;
        survey->last_influence = note->time;
        if (note->product) {
            doubt(survey, note->product);
            map_add(&survey->asked, note->product->path);
        }
    }
}

/* kbuild makes host programs that nothing runs, and gives each a depfile by -Wp. */
static bool is_kbuilds(const struct product *product, const struct captured *captured)
{
    const struct strvec *const words = &captured->unit.arguments;

    for (size_t i = 0; product->kind == PRODUCT_PROGRAM && i < words->count; i++)
        if (text_after(words->items[i], "-Wp,-M"))
            return captured->evidence & SIGN_OWN;
    return false;
}

/* Returns the id of the only unit in a product, or NULL. */
static const char *only_unit(const struct product *product)
{
    while (product->units.count == 0 && product->input_count == 1)
        product = product->inputs[0];
    return product->units.count == 1 && product->input_count == 0 ? *product->units.items : NULL;
}

/* As in `-cc t.c && touch have`. */
static bool is_heard(const struct survey *survey, const struct product *product)
{
    const struct note *const write = map_get(&survey->writes, history_key(product->line).text);
    return write && write->time > product->time && product->line != 0;
}

/* A further pass makes a rule's target again, and what it was first made from may be gone. */
static bool is_superseded(const struct history *history, const struct product *product)
{
    const struct rule *const rule = map_get(&history->rules.files, product->path);
    const struct product *const last = map_get(&history->graph.at, product->path);

    return history->session->pass != PASS_OUTPUTS_OLD && rule && rule->has_recipe && last &&
           last != product;
}

/* For a product that nothing took. */
static bool may_be_probe(const struct survey *survey, const struct product *product, int status)
{
    const char *const id = only_unit(product);
    const struct candidate *const unit = id ? map_get(&survey->history->candidates, id) : NULL;
    const bool is_followed = product->time < survey->last_unit;

    if ((unit && is_kbuilds(product, &unit->captured)) || is_superseded(survey->history, product))
        return false;
    if (is_heard(survey, product))
        return true;
    if (status != 0 || product->kind == PRODUCT_ARCHIVE) /* a build cut short leaves all untaken */
        return false;
    if (product->kind == PRODUCT_PROGRAM && is_followed && !fs_exists(product->path))
        return true;
    if (!id)
        return false;
    if (product->time < survey->last_makefile ||
        (product->kind == PRODUCT_PROGRAM && product->time < survey->last_influence))
        return true;
    if (survey->links)
        return product->input_count == 0 || is_followed;
    return is_followed && (strvec_matches(&survey->patterns, product->path) ||
                           (unit && (unit->captured.evidence & SIGN_FORGIVEN)));
}

/* Has the shim make them all, from placeholders of our own: the build may have removed its. */
static const char *make_doubted(const struct survey *survey)
{
    const struct session *const session = survey->history->session;
    const char *failed = NULL;
    struct strvec argv = {0};

    strvec_add(&argv, session->shim);
    for (size_t i = 0; i < survey->doubted.count; i++) {
        const struct map_entry *const entry = &survey->doubted.entries[i];
        strvec_adopt(&argv, mem_format("%s/doubt-%s", session->scratch, entry->key));
        step_place(((const struct product *)entry->value)->step, argv.items[i + 1], false);
    }
    char *const env[] = {mem_format(SESSION_VARIABLE "=%s/session", session->scratch), NULL};
    const bool made = proc_run(&(struct proc){.argv = argv.items, .env = env}) == 0;
    for (size_t i = survey->doubted.count; !made && i-- > 0;)
        if (!failed || rawfile_placeholder(AT_FDCWD, argv.items[i + 1], NULL))
            failed = ((const struct product *)survey->doubted.entries[i].value)->path;
    free(*env);
    strvec_free(&argv);
    history_update(survey->history);
    return failed;
}

/* An edit to a probe may change the build. It stays a unit if a later compile repeats it. */
static void mark_probe(const struct history *history, struct candidate *probe, bool is_unit)
{
    probe->captured.evidence |= SIGN_TESTED;
    for (size_t i = 0; i < history->candidates.count && !is_unit; i++) {
        const struct candidate *const other = history->candidates.entries[i].value;
        is_unit = other != probe && other->unit == probe;
    }
    if (!is_unit)
        probe->unit = NULL;
}

const char *doubts_settle(struct history *history, int status)
{
    struct survey survey = {.history = history};
    struct dataflow flow = dataflow_trace(history, SINKS_UNITS);

    take_survey(&survey, &flow);
    for (size_t i = 0; i < history->graph.count; i++) {
        struct product *const product = history->graph.products[i];
        if (!product->consumed && !product->copied && !product->used &&
            may_be_probe(&survey, product, status))
            doubt(&survey, product);
    }
    for (size_t i = 0; i < survey.doubted.count; i++) {
        const struct product *const product = survey.doubted.entries[i].value;
        const char *const id = only_unit(product);
        struct candidate *const probe = id ? map_get(&history->candidates, id) : NULL;
        if (probe)
            mark_probe(history, probe,
                       product->consumed || (product->marks & (MARK_LASTS | MARK_USED)) ||
                           (probe->captured.evidence & SIGN_OWN) ||
                           !(is_heard(&survey, product) || map_find(&survey.asked, product->path)));
    }
    /* This comes last, since it adds notes, which moves those that the survey points to. */
    const char *const failed = survey.doubted.count > 0 ? make_doubted(&survey) : NULL;
    dataflow_free(&flow);
    strvec_free(&survey.patterns);
    map_free(&survey.writes);
    map_free(&survey.asked);
    map_free(&survey.doubted);
    return failed;
}

void doubts_forgive(struct history *history)
{
    struct map compiled = {0}, objects = {0};
    size_t kept = 0;

    for (size_t i = 0; i < history->graph.count; i++)
        for (size_t u = 0; u < history->graph.products[i]->units.count; u++)
            map_add(&compiled, history->graph.products[i]->units.items[u]);
    for (size_t i = 0; i < history->failure_count; i++) {
        const struct captured *const failure = &history->failures[i];
        const char *const id = path_base(failure->unit.output);
        if (map_find(&compiled, id)) {
            history->failures[kept++] = *failure;
            continue;
        }
        struct candidate *const candidate = mem_alloc(1, sizeof *candidate);
        candidate->captured = *failure;
        map_enter(&history->candidates, id)->value = candidate;
        map_add(&objects, failure->unit.object);
    }
    history->failure_count = kept;
    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == ENTRY_FAILED && map_find(&objects, history->notes[i].second))
            history->notes[i].kind = ENTRY_FORGIVEN;
    for (size_t i = 0; i < history->candidates.count; i++) {
        struct candidate *const candidate = history->candidates.entries[i].value;
        const struct unit *const unit = &candidate->captured.unit;
        if (!candidate->unit || unit->kind != UNIT_SOURCE || candidate->compiled)
            continue;
        mark_probe(history, candidate, false);
        if (!candidate->unit)
            *MEM_APPEND(history->notes, history->note_count) =
                (struct note){.kind = ENTRY_FORGIVEN, .first = unit->source};
    }
    map_free(&compiled);
    map_free(&objects);
}
