/* Each set of changes is extended by each single change that bears on what it still lacks. At first
 * the cheapest set is always taken next, so that what is found is a cheapest answer. If that takes
 * too long, the set that is nearest to its goal is taken instead. */
#include "query/how/search.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* In steps of expansion, and in sets. */
enum { THOROUGH_EFFORT = 30000, MOST_EFFORT = 500000, MOST_SETS = 20000 };
/* What a hasty search will pay to have one more test come right. */
enum { HASTE = 12 };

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

void search_open(struct search *search, struct guess *guess, const struct goal *goals, size_t count)
{
    *search = (struct search){.guess = guess, .error = OUTLINE_NONE};
    for (size_t i = 0; i < count; i++)
        add(search, (struct proposal){.goal = &goals[i]});
}

static bool is_spent(const struct search *search)
{
    return search->guess->effort > MOST_EFFORT || search->seen.count > MOST_SETS;
}

static void extend(struct search *search, const struct proposal *parent)
{
    const bool has_error = parent->error != OUTLINE_NONE;

    guess_suppose(search->guess, &parent->changes);
    const struct offers offers = blame_branch(
        search->guess, &search->pool,
        has_error ? search->guess->outline->nodes[parent->error].parent : parent->goal->branch,
        !has_error);
    for (size_t o = 0; o < offers.count && !is_spent(search); o++) {
        const struct change *const change = offers.items[o];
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
    free(offers.items);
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
    blame_free_pool(&search->pool);
    map_free(&search->seen);
    free(search->open);
}
