#include "query/how/boards.h"

#include "base/mem.h"

#include <stdlib.h>

/* How many of a target's units are tried, for a line of a header that several read. */
enum { MOST_UNITS = 3 };

enum state { STATE_APART, STATE_DEAD, STATE_LIVE };

static void note(const struct explanation *explanation, size_t unit, void *context)
{
    enum state *const states = context;

    if (explanation->verdict == VERDICT_LIVE || explanation->verdict == VERDICT_MIXED)
        states[unit] = STATE_LIVE;
    else if (explanation->verdict == VERDICT_DEAD || explanation->verdict == VERDICT_UNREACHED ||
             explanation->route.file)
        states[unit] = STATE_DEAD;
}

/* Returns each selected unit's state, to free. */
static enum state *ask(struct inquiry *inquiry, bool *is_complete)
{
    enum state *const states = mem_alloc(inquiry->selection->unit_count, sizeof *states);

    inquiry->detail = DETAIL_VERDICT;
    inquiry->visit = note;
    inquiry->context = states;
    *is_complete &= inquiry_run(inquiry);
    return states;
}

static bool is_live(const struct group *group, const enum state *states)
{
    for (size_t i = 0; i < group->unit_count; i++)
        if (states[group->units[i]] == STATE_LIVE)
            return true;
    return false;
}

/* A unit may be in several targets, so its answer is kept in hows. */
static bool search(struct board *board, const struct inquiry *inquiry, const enum state *states,
                   struct how **hows, const struct strvec *held)
{
    const struct subject *const subject = &inquiry->subject;
    size_t tried = 0;

    for (size_t i = 0; i < board->group->unit_count && tried < MOST_UNITS; i++) {
        const size_t index = board->group->units[i];
        const struct how_question question = {inquiry->selection->units[index],
                                              subject->name,
                                              inquiry->line,
                                              subject->system_file,
                                              inquiry->selection,
                                              held};
        if (states[index] != STATE_DEAD)
            continue;
        if (!hows[index] && !how_find(&question, hows[index] = mem_alloc(1, sizeof(struct how))))
            return false;
        if (tried++ == 0 || hows[index]->outcome == HOW_FOUND ||
            board->how->outcome == HOW_LANGUAGE) {
            board->unit = question.unit;
            board->how = hows[index];
        }
        if (hows[index]->outcome != HOW_NOT_FOUND && hows[index]->outcome != HOW_LANGUAGE)
            break;
    }
    return true;
}

static void find_live(struct boards *boards, const struct inquiry *inquiry,
                      const enum state *selected, bool *is_complete)
{
    struct inquiry wide = {inquiry->everything, inquiry->everything, .line = inquiry->line};
    enum state *states = NULL;

    if (inquiry->everything != inquiry->selection) {
        char *const error = inquiry_open(&wide, inquiry->subject.name);
        states =
            error ? mem_alloc(wide.selection->unit_count, sizeof *states) : ask(&wide, is_complete);
        free(error);
    }
    boards->recorded = groups_of(inquiry->everything);
    boards->live = mem_alloc(boards->recorded.count, sizeof(struct group *));
    for (size_t i = 0; i < boards->recorded.count; i++)
        if (is_live(&boards->recorded.items[i], states ? states : selected))
            boards->live[boards->live_count++] = &boards->recorded.items[i];
    free(wide.subject.units);
    free(wide.subject.indices);
    free(wide.asked.text);
    free(states);
}

bool boards_find(struct boards *boards, struct inquiry *inquiry)
{
    bool is_complete = true;
    enum state *const states = ask(inquiry, &is_complete);
    struct how **const hows = mem_alloc(inquiry->selection->unit_count, sizeof(struct how *));

    boards->selected = groups_of(inquiry->selection);
    boards->items = mem_alloc(boards->selected.count, sizeof *boards->items);
    find_live(boards, inquiry, states, &is_complete);
    size_t kept = 0;
    for (size_t i = 0; i < boards->selected.count; i++) {
        struct board *const board = &boards->items[kept];
        boards->selected.items[kept] = boards->selected.items[i];
        board->group = &boards->selected.items[kept];
        board->is_live = is_live(board->group, states);
        if (!board->is_live)
            is_complete &= search(board, inquiry, states, hows, &boards->held);
        kept += board->group->has_source || board->is_live || board->how;
    }
    boards->selected.count = kept;
    free(hows);
    free(states);
    return is_complete;
}
