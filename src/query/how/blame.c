#include "query/how/blame.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/how/wish.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 100 };

struct blame {
    struct guess *guess;
    struct outline *outline;
    struct change_pool *pool;
    struct offers offers;
    const struct needs
        *goal;     /* what it takes to enter the branch; none if it is to be kept out of */
    bool *visited; /* for each branch, first for entering it and then for keeping out */
    unsigned depth;
};

static void blame_needs(struct blame *blame, uint32_t branch, bool enters);

/* Tells whether a change stands under some condition other than a guard or a test of its own name,
 * as in "#ifndef X, #define X 1". */
static bool is_derived(struct outline *outline, uint32_t change, const char *name)
{
    struct needs needs = outline_needs(outline, outline->nodes[change].parent);
    bool is_default = false, has_test = false;

    for (size_t i = 0; i < needs.count; i++) {
        const struct node *const node = &outline->nodes[needs.items[i].node];
        if (node->is_guard)
            continue;
        has_test = true;
        is_default = clause_names(outline_clause(outline, needs.items[i].node), name);
    }
    free(needs.items);
    return has_test && !is_default;
}

static unsigned flag_cost(struct outline *outline, const char *name)
{
    const struct macro *const first = outline_initial(outline, name);

    if (first)
        return first->origin.kind == ORIGIN_COMMAND_LINE ? COST_SWITCH : COST_COMPILERS;
    /* Such names are reserved, though those like _GNU_SOURCE are there for the user to define. */
    if (name[0] == '_' && (name[1] == '_' || isupper((unsigned char)name[1])) &&
        !text_ends(name, "_SOURCE"))
        return COST_COMPILERS;
    for (uint32_t i = outline_change_before(outline, name, outline->node_count); i != OUTLINE_NONE;
         i = outline->nodes[i].previous)
        if (outline_macro(outline, i)->body && is_derived(outline, i, name))
            return COST_INTERNAL;
    return COST_SWITCH;
}

static unsigned edit_cost(struct outline *outline, uint32_t node)
{
    const struct macro *const macro = outline_macro(outline, node);
    const bool is_plain = !*macro->parameters && (!macro->body || !strchr(macro->body, ' '));

    return is_plain && !is_derived(outline, node, macro->name) ? COST_SETTING : COST_SURGERY;
}

static struct change *offer(struct blame *blame, const char *name, const char *body, uint32_t node)
{
    /* The key ends with the body, which the change points to. */
    char *const key = mem_format("%u %s%s%s", node, name, body ? "=" : "", body ? body : "");
    struct map_entry *const entry = map_enter(&blame->pool->changes, key);

    free(key);
    if (!entry->value) {
        struct strvec *const names = &blame->pool->names;
        struct change *const change = entry->value = mem_alloc(1, sizeof *change);
        strvec_add(names, name);
        change->macro = (struct macro){names->items[names->count - 1], "",
                                       .body = body ? strchr(entry->key, '=') + 1 : NULL};
        change->node = node;
        change->cost = node == OUTLINE_NONE ? flag_cost(blame->outline, name)
                                            : edit_cost(blame->outline, node);
    }
    *MEM_APPEND(blame->offers.items, blame->offers.count) = entry->value;
    return entry->value;
}

static void note_obstacle(struct change_pool *pool, const struct macro *macro)
{
    if (!pool->obstacle && macro->computed)
        pool->obstacle =
            mem_format("the compiler works out %s itself, so no flag sets it", macro->name);
    else if (!pool->obstacle)
        pool->obstacle = mem_format("%s is set by a system header, at %s:%u", macro->name,
                                    macro->origin.name, macro->origin.line);
}

static void blame_name(struct blame *blame, uint32_t node, const char *name,
                       const struct wishes *wishes)
{
    struct outline *const outline = blame->outline;
    const struct meaning meaning = guess_meaning(blame->guess, name, node);
    const bool is_defined = meaning.macro && meaning.macro->body;

    if (blame->pool->held && strvec_matches(blame->pool->held, name)) {
        if (!blame->pool->obstacle)
            blame->pool->obstacle = mem_format("%s is held", name);
        return;
    }
    if (meaning.macro && (meaning.is_system || meaning.macro->computed)) {
        note_obstacle(blame->pool, meaning.macro);
    } else {
        for (size_t i = 0; i < wishes->bodies.count; i++)
            offer(blame, name, wishes->bodies.items[i], meaning.node)->has_value = true;
        if (wishes->toggles)
            offer(blame, name, is_defined ? NULL : "1", meaning.node);
    }
    for (uint32_t i = outline_change_before(outline, name, node);
         i != OUTLINE_NONE && i >= meaning.floor; i = outline->nodes[i].previous)
        if (i == meaning.node || is_defined || outline_macro(outline, i)->body)
            blame_needs(blame, outline->nodes[i].parent, i != meaning.node);
}

static void blame_test(struct blame *blame, struct need need, const struct clause *test)
{
    struct viewpoint viewpoint = {blame->guess, .node = need.node};
    const struct macro_scope scope = guess_scope(&viewpoint);
    struct macro_expansion expansion = macro_expand(&scope, test->tokens, test->count);

    for (size_t i = 0; !expansion.is_too_big && i < expansion.name_count; i++) {
        const struct macro_name *const name = &expansion.names[i];
        struct wishes wishes =
            wish_find(viewpoint, test, need.holds, &expansion, name, blame->goal);
        blame_name(blame, need.node, name->name, &wishes);
        strvec_free(&wishes.bodies);
    }
    macro_free(&expansion);
}

/* If all the parts must turn, it is enough to start with one: the others follow in later steps. */
static void blame_clause(struct blame *blame, struct need need, const struct clause *clause)
{
    if (clause->kind == CLAUSE_TEST) {
        blame_test(blame, need, clause);
    } else if (clause->kind == CLAUSE_NOT) {
        blame_clause(blame, (struct need){need.node, !need.holds}, clause->parts);
    } else if ((clause->kind == CLAUSE_ALL) != need.holds) {
        for (size_t i = 0; i < clause->part_count; i++)
            blame_clause(blame, need, &clause->parts[i]);
    } else {
        const struct clause *first = NULL;
        for (size_t i = clause->part_count; i-- > 0;) {
            const unsigned distance = guess_distance(blame->guess, need, &clause->parts[i]);
            if (distance >= GUESS_MISS || (distance > 0 && !first))
                first = &clause->parts[i];
        }
        if (first)
            blame_clause(blame, need, first);
    }
}

/* To enter, the first need that is not met has to turn. To keep out, any will do. */
static void blame_needs(struct blame *blame, uint32_t branch, bool enters)
{
    struct outline *const outline = blame->outline;

    if (branch == OUTLINE_NONE || blame->visited[2 * (size_t)branch + enters] ||
        blame->depth == MOST_DEPTH)
        return;
    blame->visited[2 * (size_t)branch + enters] = true;
    blame->depth++;
    struct needs needs = outline_needs(outline, branch);
    for (size_t i = 0; i < needs.count; i++) {
        const struct need need = {needs.items[i].node, needs.items[i].holds == enters};
        const struct clause *const clause = outline_clause(outline, need.node);
        const unsigned distance = guess_distance(blame->guess, need, clause);
        if (distance > 0 && !outline->nodes[need.node].is_guard)
            blame_clause(blame, need, clause);
        if (enters && distance >= GUESS_MISS)
            break;
    }
    free(needs.items);
    blame->depth--;
}

struct offers blame_branch(struct guess *guess, struct change_pool *pool, uint32_t branch,
                           bool enters)
{
    const struct needs goal = enters ? outline_needs(guess->outline, branch) : (struct needs){0};
    struct blame blame = {guess, guess->outline, pool, .goal = &goal,
                          .visited = mem_alloc(guess->outline->node_count + 1, 2 * sizeof(bool))};

    blame_needs(&blame, branch, enters);
    free(goal.items);
    free(blame.visited);
    return blame.offers;
}

void blame_free_pool(struct change_pool *pool)
{
    for (size_t i = 0; i < pool->changes.count; i++)
        free(pool->changes.entries[i].value);
    strvec_free(&pool->names);
    map_free(&pool->changes);
    free(pool->obstacle);
}
