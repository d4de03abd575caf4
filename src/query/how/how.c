#include "query/how/how.h"

#include "base/choose.h"
#include "base/mem.h"
#include "base/text.h"
#include "lang/syntax/directive.h"
#include "query/groups.h"
#include "query/how/clash.h"
#include "query/how/confirm.h"
#include "query/lint/slip.h"
#include "query/project.h"
#include "query/setters.h"
#include "query/trace/survey.h"
#include "query/trace/versions.h"
#include "record/names.h"

#include <stdlib.h>

enum { MOST_GOALS = 16 };

struct goals {
    struct goal items[MOST_GOALS];
    size_t count;
};

/* Returns the first #error that is live whenever a branch is, or OUTLINE_NONE. */
static uint32_t bound_error(const struct outline *outline, const struct goal *goal)
{
    for (uint32_t i = 0; i < outline->node_count && i != goal->error; i++)
        for (uint32_t branch = goal->branch;
             outline->nodes[i].kind == NODE_ERROR && branch != OUTLINE_NONE;
             branch = outline->nodes[branch].parent)
            if (outline->nodes[i].parent == branch)
                return i;
    return OUTLINE_NONE;
}

static struct goal goal_at(const struct outline *outline, uint32_t sheet, uint32_t line)
{
    const struct directive *const own = directive_at(outline->sheets[sheet].source, line);
    struct goal goal = {outline_branch_at(outline, sheet, line), .error = OUTLINE_NONE};

    goal.needs = outline_needs(outline, goal.branch);
    for (uint32_t i = outline->sheets[sheet].first; own && i < outline->node_count; i++)
        if (outline->nodes[i].kind == NODE_ERROR && outline->nodes[i].sheet == sheet &&
            outline->nodes[i].directive == own)
            goal.error = i;
    return goal;
}

/* Tells whether nothing can reach a goal, and if so makes that the answer. */
static bool is_hopeless(struct guess *guess, struct goal *goal, struct how *how)
{
    const uint32_t error = bound_error(guess->outline, goal);
    const bool clashes = clash_find(guess, &goal->needs);

    if (!clashes && error == OUTLINE_NONE)
        return false;
    strvec_free(&how->reasons);
    how->outcome = clashes ? HOW_CONTRADICTION : HOW_ERROR;
    if (!clashes)
        strvec_adopt(&how->reasons, outline_text(guess->outline, error));
    for (size_t i = 0; clashes && i < goal->needs.count; i++) {
        char *const text = outline_text(guess->outline, goal->needs.items[i].node);
        strvec_adopt(&how->reasons, mem_format("%s  would have to be %s", text,
                                               goal->needs.items[i].holds ? "true" : "false"));
        free(text);
    }
    return true;
}

static void find_goals(const struct how_question *question, struct guess *guess,
                       struct goals *goals, struct how *how)
{
    const struct outline *const outline = guess->outline;

    for (uint32_t i = 0; i < outline->sheet_count && goals->count < MOST_GOALS; i++) {
        if (!text_is(outline->sheets[i].name, question->file))
            continue;
        struct goal goal = goal_at(outline, i, question->line);
        if (is_hopeless(guess, &goal, how))
            free(goal.needs.items);
        else
            goals->items[goals->count++] = goal;
    }
}

static void add_leads(struct how_way *way, const struct how_question *question, const char *name)
{
    const struct setters *const setters =
        setters_of_macro(question->selection, question->unit->config, name);

    for (size_t i = 0; i < setters->count; i++) {
        char *const lead = setters_text(&setters->items[i]);
        strvec_adopt(&way->notes, mem_format("a search finds %s in %s", name, lead));
        free(lead);
    }
}

static bool is_changed(const char *name, const void *context)
{
    const struct outline *const outline = context;
    const struct macro *const first = outline_initial(outline, name);

    return map_find(&outline->changes, name) ||
           (first && first->origin.kind == ORIGIN_COMMAND_LINE);
}

/* A flag would also cure a misspelling, and hide it. */
static void add_spelling(struct how_way *way, const struct outline *outline, const char *name)
{
    struct speller speller = {.accepts = is_changed, .context = outline};

    for (size_t i = 0; i < outline->changes.count; i++)
        slip_learn(&speller, outline->changes.entries[i].key);
    char *const likely = slip_find(&speller, name);
    if (likely)
        strvec_adopt(
            &way->notes,
            mem_format(
                "%s may be a misspelling of %s; `gmpp lint` tells whether anything can define it",
                name, likely));
    free(likely);
    map_free_all(&speller.parts);
}

static void add_flag(struct how_way *way, const struct how_question *question,
                     const struct outline *outline, const struct change *change)
{
    const char *const name = change->macro.name;
    const struct macro *const first = outline_initial(outline, name);

    strvec_adopt(&way->flags, confirm_spelling(change));
    if (change->cost == COST_COMPILERS) {
        strvec_adopt(&way->notes,
                     mem_format("%s is a name that the compiler or the system sets, so the line is "
                                "probably meant for another one",
                                name));
        return;
    }
    if (first && first->body && change->macro.body)
        strvec_adopt(&way->notes, mem_format("the command already sets %s to %s; replace that",
                                             name, *first->body ? first->body : "nothing"));
    const size_t noted = way->notes.count;
    add_leads(way, question, name);
    if (way->notes.count == noted && !is_changed(name, outline))
        add_spelling(way, outline, name);
}

static void add_edit(struct how_way *way, const struct how_question *question,
                     const struct outline *outline, const struct change *change)
{
    const struct config *const config = question->unit->config;
    const struct node *const node = &outline->nodes[change->node];
    const struct sheet *const sheet = &outline->sheets[node->sheet];
    const struct file *const file = versions_find(config, sheet->path);

    *MEM_APPEND(way->edits, way->edit_count) =
        (struct how_edit){mem_strdup(sheet->name), node->directive->line,
                          source_directive_text(sheet->source, node->directive),
                          confirm_spelling(change), file && file->kept};
    if (file && setters_is_generated(config, file))
        add_leads(way, question, change->macro.name);
}

/* A header that the compiler did not find may be in the project, in a folder that it does not
 * search. */
static void place_missing(struct how_way *way, const struct selection *selection)
{
    struct strvec paths = way->missing.count > 0 && !selection->configs[0]->as_recorded
                              ? project_files(selection)
                              : (struct strvec){0};

    for (size_t i = 0; i < way->missing.count; i++) {
        const char *const name = way->missing.items[i];
        struct strvec found = {0}, shown = {0};
        choose_matches(&paths, name, &found);
        for (size_t f = 0; f < found.count; f++)
            strvec_add(&shown, names_of(selection->configs[0], found.items[f]));
        char *const list = groups_brief_list(&shown);
        if (found.count == 0)
            strvec_adopt(
                &way->notes,
                mem_format("it needs %s, which is not installed; an empty header stood in", name));
        else
            strvec_adopt(&way->notes,
                         mem_format("it needs %s, which is not on the include path, though the "
                                    "project has %s; an empty header stood in",
                                    name, list));
        free(list);
        strvec_free(&shown);
        strvec_free(&found);
    }
    strvec_free(&paths);
}

static void take(struct how_way *way, const struct how_question *question,
                 const struct outline *outline, const struct proposal *proposal)
{
    if (proposal->goal->error != OUTLINE_NONE)
        strvec_add(&way->notes, "the line is an #error, so the unit then fails to compile");
    for (size_t i = 0; i < proposal->changes.count; i++) {
        const struct change *const change = proposal->changes.items[i];
        (change->node == OUTLINE_NONE ? add_flag : add_edit)(way, question, outline, change);
    }
    place_missing(way, question->selection);
}

/* Tells whether some changes touch each macro that one of the earlier answers does. */
static bool repeats(const struct changes *changes, const struct changes *earlier, size_t count)
{
    for (const struct changes *old = earlier; old < earlier + count; old++) {
        size_t shared = 0;
        for (size_t i = 0; i < old->count; i++) {
            size_t j = 0;
            while (j < changes->count &&
                   !text_is(changes->items[j]->macro.name, old->items[i]->macro.name))
                j++;
            shared += j < changes->count;
        }
        if (shared == old->count)
            return true;
    }
    return false;
}

static void give_up(struct how *how, const struct search *search, bool has_more)
{
    if (search->pool.obstacle)
        strvec_add(&how->reasons, search->pool.obstacle);
    if (search->error != OUTLINE_NONE) {
        char *const text = outline_text(search->guess->outline, search->error);
        strvec_adopt(&how->reasons, mem_format("one way to it sets off %s", text));
        free(text);
    }
    if (has_more || search->gave_up)
        strvec_add(&how->reasons, "it stopped at its limit, so there may still be a way");
}

static void try_goals(const struct how_question *question, struct guess *guess,
                      const struct goals *goals, struct how *how)
{
    struct search search;
    struct proposal proposal;
    struct changes taken[HOW_MOST_WAYS] = {0};
    unsigned trials = 0;

    strvec_free(&how->reasons);
    search_open(&search, guess, goals->items, goals->count);
    search.pool.held = question->held;
    while (how->way_count < HOW_MOST_WAYS && search_next(&search, &proposal)) {
        struct how_way *const way = &how->ways[how->way_count];
        if (repeats(&proposal.changes, taken, how->way_count))
            continue;
        if (trials++ == HOW_MOST_TRIALS)
            break;
        char *const objection = confirm(question, guess, &proposal, &way->missing);
        if (!objection && !repeats(&proposal.changes, taken, how->way_count)) {
            take(way, question, guess->outline, &proposal);
            taken[how->way_count++] = proposal.changes;
        } else {
            strvec_free(&way->missing);
        }
        if (objection && how->reasons.count == 0 && proposal.changes.count > 0)
            strvec_adopt(&how->reasons, mem_format("with the best guess, %s", objection));
        free(objection);
    }
    how->outcome = how->way_count > 0 ? HOW_FOUND : HOW_NOT_FOUND;
    if (how->way_count > 0)
        strvec_free(&how->reasons);
    else
        give_up(how, &search, trials > HOW_MOST_TRIALS);
    search_close(&search);
}

bool how_find(const struct how_question *question, struct how *how)
{
    struct trace trace = {0};
    struct outline outline;
    struct guess guess;
    struct goals goals = {0};

    *how = (struct how){.outcome = HOW_NOT_FOUND};
    if (!survey_one(question->unit, question->system_file,
                    &(struct premise){.needs = TRACE_BRANCHES | TRACE_MACROS, .takes_failed = true},
                    &trace))
        return false;
    outline_open(&outline, &trace);
    guess_open(&guess, &outline);
    find_goals(question, &guess, &goals, how);
    if (goals.count > 0)
        try_goals(question, &guess, &goals, how);
    for (size_t i = 0; i < goals.count; i++)
        free(goals.items[i].needs.items);
    guess_close(&guess);
    outline_close(&outline);
    trace_free(&trace);
    return true;
}
