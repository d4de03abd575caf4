/* A search with a bound. It takes the open change that the fewest boards have, and tries each of
 * those boards, the one that adds most first. So its first answer is a greedy one. */
#include "query/compare/cover.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

/* Looks at a board's change, after which the best answer so far stands. */
enum { MOST_EFFORT = 50 * 1000 * 1000 };

struct search {
    const struct verdicts *verdicts;
    struct indices *boards; /* of each change */
    size_t *hits;           /* for each change, how many chosen boards have it */
    bool *chosen, *best;
    bool *barred; /* every set with that board has been tried */
    size_t chosen_count, best_count, effort;
};

static void choose(struct search *search, size_t board, bool is_chosen)
{
    const struct indices *const changes = &search->verdicts->items[board].changes;

    search->chosen[board] = is_chosen;
    search->chosen_count += is_chosen ? 1 : SIZE_MAX;
    for (size_t i = 0; i < changes->count; i++)
        search->hits[changes->items[i]] += is_chosen ? 1 : SIZE_MAX;
}

/* Returns the boards of the open change that has the fewest, or NULL if none is open. Sets *least
 * to the number of some open changes that share no board. */
static const struct indices *find_rarest(struct search *search, size_t *least)
{
    bool *const is_counted = mem_alloc(search->verdicts->count, sizeof *is_counted);
    const struct indices *rarest = NULL;

    *least = 0;
    for (size_t c = 0; c < search->verdicts->changes.count; c++) {
        const struct indices *const boards = &search->boards[c];
        bool is_apart = true;
        search->effort++;
        if (search->hits[c] > 0 || boards->count == 0)
            continue;
        for (size_t i = 0; i < boards->count; i++)
            is_apart &= !is_counted[boards->items[i]];
        for (size_t i = 0; i < boards->count && is_apart; i++)
            is_counted[boards->items[i]] = true;
        *least += is_apart;
        search->effort += boards->count;
        rarest = !rarest || boards->count < rarest->count ? boards : rarest;
    }
    free(is_counted);
    return rarest;
}

/* Returns the board among some that adds most and is not barred, or SIZE_MAX. */
static size_t find_richest(struct search *search, const struct indices *boards)
{
    size_t richest = SIZE_MAX, most = 0;

    for (size_t b = 0; b < boards->count; b++) {
        const struct indices *const changes = &search->verdicts->items[boards->items[b]].changes;
        size_t added = 0;
        for (size_t i = 0; i < changes->count && !search->barred[boards->items[b]]; i++)
            added += search->hits[changes->items[i]] == 0;
        search->effort += changes->count;
        if (added > most) {
            richest = boards->items[b];
            most = added;
        }
    }
    return richest;
}

static bool has_given_up(const struct search *search)
{
    return search->effort > MOST_EFFORT && search->best_count != SIZE_MAX;
}

static void extend(struct search *search)
{
    size_t least;
    const struct indices *const boards = find_rarest(search, &least);
    struct indices tried = {0};

    if (!boards && search->chosen_count < search->best_count) {
        search->best_count = search->chosen_count;
        memcpy(search->best, search->chosen, search->verdicts->count * sizeof *search->best);
    }
    for (size_t board; boards && search->chosen_count + least < search->best_count &&
                       !has_given_up(search) &&
                       (board = find_richest(search, boards)) != SIZE_MAX;) {
        choose(search, board, true);
        extend(search);
        choose(search, board, false);
        search->barred[board] = true;
        *MEM_APPEND(tried.items, tried.count) = board;
    }
    for (size_t i = 0; i < tried.count; i++)
        search->barred[tried.items[i]] = false;
    free(tried.items);
}

static void keep_best(struct verdicts *verdicts, const bool *best)
{
    bool *const is_had = mem_alloc(verdicts->changes.count, sizeof *is_had);
    size_t kept = 0;

    for (size_t b = 0; b < verdicts->count; b++) {
        struct verdict verdict = verdicts->items[b];
        const size_t count = verdict.changes.count;
        verdict.changes.count = 0;
        for (size_t i = 0; i < count && best[b]; i++) {
            const size_t change = verdict.changes.items[i];
            if (!is_had[change])
                verdict.changes.items[verdict.changes.count++] = change;
            is_had[change] = true;
        }
        if (best[b])
            verdicts->items[kept++] = verdict;
    }
    verdicts->count = kept;
    free(is_had);
}

bool cover_reduce(struct verdicts *verdicts)
{
    bool *const flags = mem_alloc(3 * verdicts->count, sizeof *flags);
    struct search search = {verdicts,
                            mem_alloc(verdicts->changes.count, sizeof(struct indices)),
                            mem_alloc(verdicts->changes.count, sizeof(size_t)),
                            flags,
                            flags + verdicts->count,
                            flags + 2 * verdicts->count,
                            .best_count = SIZE_MAX};

    for (size_t b = 0; b < verdicts->count; b++) {
        const struct verdict *const verdict = &verdicts->items[b];
        for (size_t i = 0; i < verdict->changes.count; i++)
            impact_add_index(&search.boards[verdict->changes.items[i]], b);
        if (verdict->is_in_doubt)
            choose(&search, b, true);
    }
    extend(&search);
    keep_best(verdicts, search.best);
    for (size_t c = 0; c < verdicts->changes.count; c++)
        free(search.boards[c].items);
    free(search.boards);
    free(search.hits);
    free(flags);
    return !has_given_up(&search);
}
