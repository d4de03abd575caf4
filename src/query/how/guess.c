#include "query/how/guess.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* In a chain of #defines that each depend on the one before, those further back than this are
 * taken to stay as they were. */
enum { MOST_DEPTH = 200 };

enum { KNOWN_TESTED = 1, KNOWN_HOLDS = 2 };

void guess_open(struct guess *guess, struct outline *outline)
{
    *guess = (struct guess){.outline = outline, .known = mem_alloc(outline->node_count + 1, 1)};
    value_open_target(&guess->target, outline->trace);
}

void guess_suppose(struct guess *guess, const struct changes *changes)
{
    guess->changes = *changes;
    memset(guess->known, 0, guess->outline->node_count);
}

void guess_grant(struct guess *guess, const struct needs *needs)
{
    guess_suppose(guess, &guess->changes);
    for (size_t i = 0; i < needs->count; i++)
        guess->known[needs->items[i].node] =
            KNOWN_TESTED | (needs->items[i].holds ? KNOWN_HOLDS : 0);
}

/* Where only the compiler could tell, it is taken to decide as it did before. */
static bool holds(struct guess *guess, uint32_t index)
{
    const struct node *const node = &guess->outline->nodes[index];

    if (node->directive->kind == DIRECTIVE_ELSE)
        return true;
    if (!guess->known[index] && guess->depth == MOST_DEPTH)
        return node->was_live;
    if (!guess->known[index]) {
        guess->depth++;
        const bool stays = guess_distance(guess, (struct need){index, node->was_live},
                                          outline_clause(guess->outline, index)) < GUESS_MISS;
        guess->depth--;
        guess->known[index] = KNOWN_TESTED | (stays == node->was_live ? KNOWN_HOLDS : 0);
    }
    return guess->known[index] & KNOWN_HOLDS;
}

bool guess_enters(struct guess *guess, uint32_t branch)
{
    struct needs needs = outline_needs(guess->outline, branch);
    size_t met = 0;

    while (met < needs.count && holds(guess, needs.items[met].node) == needs.items[met].holds)
        met++;
    free(needs.items);
    return met == needs.count;
}

/* Returns the new meaning that a change gives at a node or, for OUTLINE_NONE, to a name. */
static const struct macro *changed(const struct guess *guess, const char *name, uint32_t node)
{
    for (size_t i = 0; i < guess->changes.count; i++)
        if (guess->changes.items[i]->node == node &&
            text_is(guess->changes.items[i]->macro.name, name))
            return &guess->changes.items[i]->macro;
    return NULL;
}

struct meaning guess_meaning(struct guess *guess, const char *name, uint32_t node)
{
    struct outline *const outline = guess->outline;
    const struct trace *const trace = outline->trace;
    const struct macro *outer = trace_macro(trace, name, strlen(name), outline->nodes[node].moment);

    while (outer && outer->origin.kind == ORIGIN_FILE)
        outer = outer->previous == SOURCE_NONE ? NULL : &trace->macros[outer->previous];
    const bool is_system = outer && outer->origin.kind == ORIGIN_SYSTEM_FILE;
    uint32_t at = outline_change_before(outline, name, node);
    for (; at != OUTLINE_NONE; at = outline->nodes[at].previous) {
        if (is_system && outline->nodes[at].moment <= (uint32_t)(outer - trace->macros))
            break;
        if (guess_enters(guess, outline->nodes[at].parent)) {
            const struct macro *const edit = changed(guess, name, at);
            return (struct meaning){edit ? edit : outline_macro(outline, at), at, at, false};
        }
    }
    const struct macro *const flag = is_system ? NULL : changed(guess, name, OUTLINE_NONE);
    return (struct meaning){flag ? flag : outer, OUTLINE_NONE, at == OUTLINE_NONE ? 0 : at + 1,
                            is_system};
}

static const struct macro *look_up(const char *name, const struct macro *traced, void *context)
{
    const struct viewpoint *const viewpoint = context;

    (void)traced;
    if (viewpoint->trial && text_is(viewpoint->trial->name, name))
        return viewpoint->trial;
    return guess_meaning(viewpoint->guess, name, viewpoint->node).macro;
}

struct macro_scope guess_scope(struct viewpoint *viewpoint)
{
    return (struct macro_scope){.trace = viewpoint->guess->outline->trace,
                                .is_condition = true,
                                .lookup = look_up,
                                .context = viewpoint};
}

enum truth guess_truth(struct viewpoint viewpoint, const struct clause *test)
{
    const struct macro_scope scope = guess_scope(&viewpoint);
    struct macro_expansion expansion = macro_expand(&scope, test->tokens, test->count);
    const enum truth truth = condition_truth(&viewpoint.guess->target, &expansion);

    viewpoint.guess->effort += 1 + expansion.step_count;
    macro_free(&expansion);
    return truth;
}

unsigned guess_distance(struct guess *guess, struct need need, const struct clause *clause)
{
    if (clause->kind == CLAUSE_TEST) {
        const enum truth truth = guess_truth((struct viewpoint){guess, .node = need.node}, clause);
        return truth == TRUTH_UNKNOWN ? 1 : (truth == TRUTH_TRUE) == need.holds ? 0 : GUESS_MISS;
    }
    if (clause->kind == CLAUSE_NOT)
        return guess_distance(guess, (struct need){need.node, !need.holds}, clause->parts);
    const bool takes_all = (clause->kind == CLAUSE_ALL) == need.holds;
    unsigned distance = guess_distance(guess, need, clause->parts);
    for (size_t i = 1; i < clause->part_count && (takes_all || distance > 0); i++) {
        const unsigned part = guess_distance(guess, need, &clause->parts[i]);
        distance = takes_all ? distance + part : part < distance ? part : distance;
    }
    return distance;
}

void guess_close(struct guess *guess)
{
    value_close_target(&guess->target);
    free(guess->known);
}
