/* Each set of changes is extended by each single change that bears on what it still lacks. At first
 * the cheapest set is always taken next, so that what is found is a cheapest answer. If that takes
 * too long, the set that is nearest to its goal is taken instead.
 *
 *     #if BOARD_B                 For `#ifdef HAS_DMA` to hold, HAS_DMA could be given as a flag,
 *     #define HAS_DMA             or its dead #define could be made live, which leads on to
 *     #endif                      BOARD_B.
 *
 * Whatever meets a need has to touch one of the names that are *blamed* in this way. */
#include "query/how/search.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/how/wish.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* In steps of expansion, and in sets. */
enum { THOROUGH_EFFORT = 30000, MOST_EFFORT = 500000, MOST_SETS = 20000 };
/* What a hasty search will pay to have one more test come right. */
enum { HASTE = 12 };
/* How long a chain of #defines is followed. */
enum { MOST_DEPTH = 100 };

struct blame {
    struct search *search;
    struct outline *outline;
    struct needs goal; /* what it takes to enter the branch; none if it is to be kept out of */
    bool *visited;     /* for each branch, first for entering it and then for keeping out */
    unsigned depth;
    const struct change **offers; /* the most direct first */
    size_t offer_count;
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
    struct map_entry *const entry =
        map_adopt(&blame->search->changes,
                  mem_format("%u %s%s%s", node, name, body ? "=" : "", body ? body : ""));
    struct change *const change = map_value(entry, sizeof *change);

    if (!change->name) {
        change->name = mem_strdup(name);
        change->macro =
            (struct macro){change->name, "", .body = body ? strchr(entry->key, '=') + 1 : NULL};
        change->node = node;
        change->cost = node == OUTLINE_NONE ? flag_cost(blame->outline, name)
                                            : edit_cost(blame->outline, node);
    }
    *MEM_APPEND(blame->offers, blame->offer_count) = change;
    return change;
}

static char *obstacle_text(const struct macro *macro)
{
    if (macro->computed)
        return mem_format("the compiler works out %s itself, so no flag sets it", macro->name);
    return mem_format("%s is set by a system header, at %s:%u", macro->name, macro->origin.name,
                      macro->origin.line);
}

static void blame_name(struct blame *blame, uint32_t node, const struct macro_name *met,
                       const struct strvec *bodies)
{
    struct search *const search = blame->search;
    const char *const name = met->name;
    struct outline *const outline = blame->outline;
    const struct meaning meaning = guess_meaning(search->guess, name, node);
    const bool is_defined = meaning.macro && meaning.macro->body;

    if (strvec_matches(search->held, name)) {
        if (!search->obstacle)
            search->obstacle = mem_format("%s is held", name);
        return;
    }
    if (meaning.macro && (meaning.is_system || meaning.macro->computed)) {
        if (!search->obstacle)
            search->obstacle = obstacle_text(meaning.macro);
    } else {
        for (size_t i = 0; i < bodies->count; i++)
            offer(blame, name, bodies->items[i], meaning.node)->has_value = true;
        if (met->tested)
            offer(blame, name, is_defined ? NULL : "1", meaning.node);
    }
    for (uint32_t i = outline_change_before(outline, name, node);
         i != OUTLINE_NONE && i >= meaning.floor; i = outline->nodes[i].previous)
        if (i == meaning.node || is_defined || outline_macro(outline, i)->body)
            blame_needs(blame, outline->nodes[i].parent, i != meaning.node);
}

static void blame_test(struct blame *blame, struct need need, const struct clause *test)
{
    struct viewpoint viewpoint = {blame->search->guess, .node = need.node};
    const struct macro_scope scope = guess_scope(&viewpoint);
    struct macro_expansion expansion = macro_expand(&scope, test->tokens, test->count);

    for (size_t i = 0; !expansion.is_too_big && i < expansion.name_count; i++) {
        const struct macro_name *const name = &expansion.names[i];
        struct strvec bodies =
            wish_find(viewpoint, test, need.holds, &expansion, name, &blame->goal);
        blame_name(blame, need.node, name, &bodies);
        strvec_free(&bodies);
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
            const unsigned distance = guess_distance(blame->search->guess, need, &clause->parts[i]);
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
        const unsigned distance = guess_distance(blame->search->guess, need, clause);
        if (distance > 0 && !outline->nodes[need.node].is_guard)
            blame_clause(blame, need, clause);
        if (enters && distance >= GUESS_MISS)
            break;
    }
    free(needs.items);
    blame->depth--;
}

static int by_address(const void *a, const void *b)
{
    const uintptr_t x = *(const uintptr_t *)a, y = *(const uintptr_t *)b;
    return (x > y) - (x < y);
}

/* Tells whether a set comes up for the first time for some purpose. */
static bool is_new(struct search *search, const struct proposal *proposal, char purpose)
{
    uintptr_t sorted[GUESS_MOST_CHANGES];
    struct buf key = {0};

    for (size_t i = 0; i < proposal->changes.count; i++)
        sorted[i] = (uintptr_t)proposal->changes.items[i];
    qsort(sorted, proposal->changes.count, sizeof *sorted, by_address);
    buf_format(&key, "%c%u", purpose, proposal->goal->branch);
    for (size_t i = 0; i < proposal->changes.count; i++)
        buf_format(&key, " %jx", (uintmax_t)sorted[i]);
    const bool added = map_add(&search->seen, key.data);
    buf_free(&key);
    return added;
}

/* An #error after the goal counts too, since the unit would not compile; unless the goal is one. */
static uint32_t find_error(struct guess *guess, const struct goal *goal)
{
    const struct outline *const outline = guess->outline;

    for (uint32_t i = 0; i < outline->node_count && i != goal->error; i++)
        if (outline->nodes[i].kind == NODE_ERROR && guess_enters(guess, outline->nodes[i].parent))
            return i;
    return OUTLINE_NONE;
}

static void measure(struct search *search, struct proposal *proposal)
{
    struct guess *const guess = search->guess;
    const struct needs *const needs = &proposal->goal->needs;

    guess_suppose(guess, &proposal->changes);
    proposal->cost = proposal->distance = 0;
    for (size_t i = 0; i < proposal->changes.count; i++)
        proposal->cost += proposal->changes.items[i]->cost;
    for (size_t i = 0; i < needs->count; i++)
        proposal->distance += guess_distance(guess, needs->items[i],
                                             outline_clause(guess->outline, needs->items[i].node));
    proposal->error =
        proposal->distance < GUESS_MISS ? find_error(guess, proposal->goal) : OUTLINE_NONE;
}

static bool is_answer(const struct proposal *proposal)
{
    return proposal->distance < GUESS_MISS && proposal->error == OUTLINE_NONE;
}

static void add(struct search *search, struct proposal proposal)
{
    if (!is_new(search, &proposal, 'o'))
        return;
    measure(search, &proposal);
    if (search->error == OUTLINE_NONE)
        search->error = proposal.error;
    /* The list shrinks as well as grows, so it cannot be left to MEM_APPEND. */
    search->open = mem_resize(search->open, search->open_count + 1, sizeof proposal);
    search->open[search->open_count++] = proposal;
}

void search_open(struct search *search, struct guess *guess, const struct strvec *held,
                 const struct goal *goals, size_t count)
{
    *search = (struct search){guess, held, .error = OUTLINE_NONE};
    for (size_t i = 0; i < count; i++)
        add(search, (struct proposal){.goal = &goals[i]});
}

static bool is_spent(const struct search *search)
{
    return search->guess->effort > MOST_EFFORT || search->seen.count > MOST_SETS;
}

static void extend(struct search *search, const struct proposal *parent)
{
    struct outline *const outline = search->guess->outline;
    const bool enters = parent->error == OUTLINE_NONE;
    struct blame blame = {search, outline, enters ? parent->goal->needs : (struct needs){0},
                          .visited = mem_alloc(outline->node_count + 1, 2 * sizeof(bool))};

    guess_suppose(search->guess, &parent->changes);
    blame_needs(&blame, enters ? parent->goal->branch : outline->nodes[parent->error].parent,
                enters);
    for (size_t o = 0; o < blame.offer_count && !is_spent(search); o++) {
        const struct change *const change = blame.offers[o];
        struct proposal child = *parent;
        size_t at = 0; /* a second change of one thing replaces the first */
        while (at < child.changes.count &&
               (child.changes.items[at]->node != change->node ||
                !text_is(child.changes.items[at]->macro.name, change->macro.name)))
            at++;
        if (at == GUESS_MOST_CHANGES) {
            search->gave_up = true;
            break;
        }
        child.changes.items[at] = change;
        child.changes.count += at == child.changes.count;
        add(search, child);
    }
    free(blame.offers);
    free(blame.visited);
}

/* Of two that are equal otherwise, the one with less left to do is the better. */
static uint64_t rank(const struct proposal *proposal, bool is_hasty)
{
    const unsigned misses = proposal->distance / GUESS_MISS + (proposal->error != OUTLINE_NONE);
    const uint64_t total = proposal->cost + (is_hasty ? HASTE * misses : misses > 0);

    return total << 32 | (misses * GUESS_MISS + proposal->distance % GUESS_MISS);
}

static struct proposal take_best(struct search *search)
{
    const bool is_hasty = search->guess->effort > THOROUGH_EFFORT;
    size_t best = 0;

    for (size_t i = 1; i < search->open_count; i++)
        if (rank(&search->open[i], is_hasty) < rank(&search->open[best], is_hasty))
            best = i;
    const struct proposal proposal = search->open[best];
    memmove(&search->open[best], &search->open[best + 1],
            (--search->open_count - best) * sizeof proposal);
    return proposal;
}

/* A later change may have made an earlier one needless. */
static void trim(struct search *search, struct proposal *proposal)
{
    for (size_t i = proposal->changes.count; i-- > 0;) {
        struct proposal less = *proposal;
        less.changes.count--;
        for (size_t j = i; j < less.changes.count; j++)
            less.changes.items[j] = less.changes.items[j + 1];
        measure(search, &less);
        if (is_answer(&less) && less.distance == 0)
            *proposal = less;
    }
}

bool search_next(struct search *search, struct proposal *proposal)
{
    while (search->open_count > 0) {
        search->gave_up |= is_spent(search);
        *proposal = take_best(search);
        if (!is_spent(search) && (!is_answer(proposal) || proposal->distance > 0))
            extend(search, proposal);
        if (!is_answer(proposal))
            continue;
        trim(search, proposal);
        if (is_new(search, proposal, 'p'))
            return true;
    }
    return false;
}

void search_close(struct search *search)
{
    for (size_t i = 0; i < search->changes.count; i++)
        free(((struct change *)search->changes.entries[i].value)->name);
    map_free_all(&search->changes);
    free(search->obstacle);
    map_free(&search->seen);
    free(search->open);
}
