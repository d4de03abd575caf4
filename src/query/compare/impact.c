#include "query/compare/impact.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/compare/flags.h"
#include "query/groups.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

enum { IN_FIRST = 1, IN_SECOND = 2, IN_BOTH = 3 };

struct summer {
    const struct comparison *comparison;
    struct impact impact;
    bool *is_shown;     /* for each pair: some hunk is of it */
    struct map remarks; /* each one's kind and text, in order */
};

/* A target while its row is put together. */
struct membership {
    const char *target;
    unsigned sides;       /* that have the target */
    unsigned char *pairs; /* for each of the match's: the sides on which it is in the target */
};

/* Indices mostly come in order, so the place is sought from the end. */
void impact_add_index(struct indices *indices, size_t index)
{
    size_t at = indices->count;

    while (at > 0 && indices->items[at - 1] > index)
        at--;
    if (at > 0 && indices->items[at - 1] == index)
        return;
    *MEM_APPEND(indices->items, indices->count) = index;
    memmove(indices->items + at + 1, indices->items + at, (indices->count - 1 - at) * sizeof index);
    indices->items[at] = index;
}

enum outlook impact_outlook_of(const struct match *match)
{
    return match->novelty ? OUTLOOK_NEW : match->doubt ? OUTLOOK_UNKNOWN : OUTLOOK_SAME;
}

const char *impact_outlook_name(enum outlook outlook)
{
    static const char *const names[] = {"same", "unknown", "changed", "new"};

    return names[outlook];
}

static void raise_outlook(struct impact *impact, enum outlook outlook, const char *reason)
{
    struct impact_row *const row = &impact->rows[impact->row_count - 1];

    if (outlook > row->outlook) {
        row->outlook = outlook;
        row->reason = reason;
    }
    impact->differs |= outlook >= OUTLOOK_CHANGED;
}

/* Notes something in the newest row: of a pair, unless that is SIZE_MAX. */
static void remark(struct summer *summer, enum remark_kind kind, const char *text, size_t pair)
{
    struct impact *const impact = &summer->impact;
    const size_t index = map_number(&summer->remarks, mem_format("%d %s", (int)kind, text));

    if (index == impact->remark_count)
        *MEM_APPEND(impact->remarks, impact->remark_count) =
            (struct remark){.kind = kind, .text = mem_strdup(text)};
    struct remark *const found = &impact->remarks[index];
    if (pair != SIZE_MAX)
        impact_add_index(&found->pairs, pair);
    impact_add_index(&found->rows, impact->row_count - 1);
}

/* Counts a pair in the newest row. A unit that only joined or left the target counts as lone. */
static void count_pair(struct summer *summer, size_t index, unsigned sides)
{
    const struct unit_pair *const pair = &summer->comparison->pairs.items[index];
    struct impact_row *const row = &summer->impact.rows[summer->impact.row_count - 1];
    const bool is_whole = !summer->comparison->table.only;
    bool differs = summer->is_shown[index];

    impact_add_index(&summer->impact.rows_of_pair[index], summer->impact.row_count - 1);
    if (pair->verdict == PAIR_UNKNOWN) {
        remark(summer, REMARK_UNKNOWN, "", index);
        raise_outlook(&summer->impact, OUTLOOK_UNKNOWN, NULL);
    } else if (pair->verdict == PAIR_FAILED) {
        remark(summer, REMARK_FAILED, pair->failure, index);
        differs = true;
    } else if (is_whole && sides != IN_BOTH) {
        char *const name = groups_unit_name(pair->units[sides == IN_SECOND]);
        remark(summer, sides == IN_FIRST ? REMARK_ONLY_FIRST : REMARK_ONLY_SECOND, name, index);
        free(name);
        differs = true;
    } else if (is_whole && pair->verdict == PAIR_DIFFERENT && !differs) {
        remark(summer, REMARK_UNSHOWN, "", index);
        differs = true;
    }
    if (pair->flags)
        remark(summer, REMARK_FLAGS, pair->flags, index);
    row->units++;
    row->differing += differs;
    row->has_other_flags |= pair->flags != NULL;
    if (differs)
        raise_outlook(&summer->impact, OUTLOOK_CHANGED, NULL);
    else if (pair->flags && summer->comparison->is_patch &&
             flags_change_code(pair->units[0], pair->units[1]))
        raise_outlook(&summer->impact, OUTLOOK_CHANGED, "flags differ");
    summer->impact.has_unknown |= pair->verdict == PAIR_UNKNOWN;
}

static void add_member(struct map *targets, const struct match *match, const char *target, int side,
                       size_t pair)
{
    /* Two single targets are one row, whatever their names. */
    const bool are_single =
        match->sides[0].targets.count == 1 && match->sides[1].targets.count == 1;
    const char *const key =
        target && !are_single ? names_of(match->sides[side].config, target) : "";
    struct membership *const membership = map_value(map_enter(targets, key), sizeof *membership);

    if (!membership->pairs)
        membership->pairs = mem_alloc(match->pair_count, 1);
    if (side == 1 ? !(membership->sides & IN_SECOND) : !membership->sides)
        membership->target = target ? mem_strdup(target) : NULL;
    membership->sides |= 1U << side;
    membership->pairs[pair] |= (unsigned char)(1U << side);
}

/* Returns a map from each target's name, or "" for none, to its membership. */
static struct map targets_of(const struct comparison *comparison, const struct match *match)
{
    struct map targets = {0};

    for (size_t i = 0; i < match->pair_count; i++) {
        for (int side = 0; side < 2; side++) {
            const struct unit *const unit =
                comparison->pairs.items[match->first_pair + i].units[side];
            struct strvec own = {0};
            bool is_shown = false;
            if (unit)
                sides_targets(unit, &own);
            for (size_t t = 0; t < own.count; t++) {
                if (!names_is_shown(unit->config, own.items[t], &match->sides[side].targets))
                    continue;
                add_member(&targets, match, own.items[t], side, i);
                is_shown = true;
            }
            if (unit && !is_shown)
                add_member(&targets, match, NULL, side, i);
            strvec_free(&own);
        }
    }
    return targets;
}

/* Tells whether a change is to a target, or to another form of it. */
static bool concerns(const struct image_change *change, const struct config *config,
                     const char *target)
{
    for (size_t i = 0; i < change->targets->count; i++)
        if (text_is(change->targets->items[i], target) ||
            text_is(names_original(config, change->targets->items[i]), target))
            return true;
    return false;
}

/* A change that concerns none of the targets goes to all of them. */
static void count_image_changes(struct summer *summer, const struct match *match,
                                const struct map *targets, const char *target)
{
    const struct config *const config = match->sides[1].config;

    for (size_t i = 0; i < match->image_change_count && !summer->comparison->table.only; i++) {
        const struct image_change *const change = &match->image_changes[i];
        bool is_placed = false;
        for (size_t t = 0; t < targets->count && !is_placed; t++) {
            const struct membership *const other = targets->entries[t].value;
            is_placed = other->target && concerns(change, config, other->target);
        }
        if (is_placed && !(target && concerns(change, config, target)))
            continue;
        remark(summer, REMARK_IMAGE, change->text, SIZE_MAX);
        raise_outlook(&summer->impact, OUTLOOK_CHANGED, change->text);
    }
}

static void add_row(struct summer *summer, const struct match *match, const struct map *targets,
                    const struct membership *membership)
{
    const bool is_alone = targets->count <= 1;
    const struct config *const config = match->sides[1].config;

    *MEM_APPEND(summer->impact.rows, summer->impact.row_count) =
        (struct impact_row){.label = !membership->target && is_alone
                                         ? mem_strdup(config->name)
                                         : groups_label(config, membership->target,
                                                        summer->comparison->match_count > 1),
                            .match = match,
                            .config = config,
                            .target = membership->target};
    raise_outlook(&summer->impact, impact_outlook_of(match),
                  match->novelty ? match->novelty : match->doubt);
    for (size_t i = 0; membership->pairs && i < match->pair_count; i++) {
        const struct unit *const *const units =
            summer->comparison->pairs.items[match->first_pair + i].units;
        /* A target that only changed its name has the same code. */
        const bool is_renamed = membership->sides != IN_BOTH || !membership->target;
        if (membership->pairs[i])
            count_pair(summer, match->first_pair + i,
                       is_renamed && units[0] && units[1] ? IN_BOTH : membership->pairs[i]);
    }
    count_image_changes(summer, match, targets, membership->target);
}

static void add_rows(struct summer *summer, const struct match *match)
{
    struct map targets = targets_of(summer->comparison, match);
    struct strvec names = map_sorted_keys(&targets);

    for (size_t i = 0; i < names.count; i++)
        if (*names.items[i])
            add_row(summer, match, &targets, map_get(&targets, names.items[i]));
    if (map_find(&targets, ""))
        add_row(summer, match, &targets, map_get(&targets, ""));
    if (match->pair_count == 0)
        add_row(summer, match, &targets, &(struct membership){0});
    for (size_t i = 0; i < targets.count; i++)
        free(((struct membership *)targets.entries[i].value)->pairs);
    strvec_free(&names);
    map_free_all(&targets);
}

static void count_hunks(struct impact *impact, const struct hunks *hunks)
{
    bool *const has = mem_alloc(impact->row_count, sizeof *has);

    impact->rows_of_hunk = mem_alloc(hunks->count, sizeof *impact->rows_of_hunk);
    for (size_t h = 0; h < hunks->count; h++) {
        const struct hunk *const hunk = &hunks->items[h];
        for (size_t p = 0; p < hunk->pair_count; p++)
            for (size_t r = 0; r < impact->rows_of_pair[hunk->pairs[p]].count; r++)
                has[impact->rows_of_pair[hunk->pairs[p]].items[r]] = true;
        for (size_t r = 0; r < impact->row_count; r++) {
            if (!has[r])
                continue;
            has[r] = false;
            impact_add_index(&impact->rows_of_hunk[h], r);
            impact->rows[r].lines[0] += hunk->changed[0];
            impact->rows[r].lines[1] += hunk->changed[1];
        }
    }
    free(has);
}

struct impact impact_of(const struct comparison *comparison, const struct hunks *hunks)
{
    const struct unit_pairs *const pairs = &comparison->pairs;
    struct summer summer = {.comparison = comparison,
                            .impact.rows_of_pair = mem_alloc(pairs->count, sizeof(struct indices)),
                            .is_shown = mem_alloc(pairs->count, sizeof(bool))};

    for (size_t h = 0; h < hunks->count; h++)
        for (size_t p = 0; p < hunks->items[h].pair_count; p++)
            summer.is_shown[hunks->items[h].pairs[p]] = true;
    for (size_t i = 0; i < comparison->match_count; i++)
        add_rows(&summer, &comparison->matches[i]);
    count_hunks(&summer.impact, hunks);
    map_free(&summer.remarks);
    free(summer.is_shown);
    return summer.impact;
}
