#include "query/how/how.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/syntax/directive.h"
#include "query/how/clash.h"
#include "query/how/confirm.h"
#include "query/trace/survey.h"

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

static bool is_generated(const struct config *config, const char *path)
{
    for (size_t i = 0; i < config->file_count; i++)
        if (config->files[i].kept && text_is(config->files[i].path, path))
            return true;
    return false;
}

static void add_flag(struct how *how, const struct outline *outline, const struct change *change)
{
    const char *const name = change->macro.name;
    const struct macro *const first = outline_initial(outline, name);

    strvec_adopt(&how->flags, confirm_spelling(change));
    if (change->cost == COST_COMPILERS)
        strvec_adopt(&how->notes,
                     mem_format("%s is a name that the compiler or the system sets, so the line is "
                                "probably meant for another one",
                                name));
    else if (first && first->body && change->macro.body)
        strvec_adopt(&how->notes, mem_format("the command already sets %s to %s; replace that",
                                             name, *first->body ? first->body : "nothing"));
}

static void take(struct how *how, const struct outline *outline, const struct proposal *proposal)
{
    const struct changes *const changes = &proposal->changes;

    how->outcome = HOW_FOUND;
    strvec_free(&how->reasons);
    if (proposal->goal->error != OUTLINE_NONE)
        strvec_add(&how->notes, "the line is an #error, so the unit then fails to compile");
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *const change = changes->items[i];
        if (change->node == OUTLINE_NONE) {
            add_flag(how, outline, change);
            continue;
        }
        const struct node *const node = &outline->nodes[change->node];
        const struct sheet *const sheet = &outline->sheets[node->sheet];
        *MEM_APPEND(how->edits, how->edit_count) = (struct how_edit){
            mem_strdup(sheet->name), node->directive->line,
            source_directive_text(sheet->source, node->directive), confirm_spelling(change),
            is_generated(outline->trace->unit->config, sheet->path)};
    }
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
    unsigned trials = 0;

    how->outcome = HOW_NOT_FOUND;
    strvec_free(&how->reasons);
    search_open(&search, guess, goals->items, goals->count);
    while (how->outcome != HOW_FOUND && search_next(&search, &proposal) &&
           trials++ < HOW_MOST_TRIALS) {
        char *const objection = confirm(question, guess, &proposal, &how->missing);
        if (!objection)
            take(how, guess->outline, &proposal);
        else if (how->reasons.count == 0 && proposal.changes.count > 0)
            strvec_adopt(&how->reasons, mem_format("with the best guess, %s", objection));
        free(objection);
    }
    if (how->outcome != HOW_FOUND)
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
