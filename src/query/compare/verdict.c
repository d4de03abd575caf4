#include "query/compare/verdict.h"

#include "base/json.h"
#include "base/mem.h"
#include "query/trace/messages.h"
#include "record/roster.h"

#include <stdlib.h>
#include <string.h>

static char *remark_text(const struct difference *difference, const struct remark *remark)
{
    static const char *const leads[REMARK_KINDS] = {[REMARK_FLAGS] = "flags differ: ",
                                                    [REMARK_ONLY_FIRST] = "gone unit ",
                                                    [REMARK_ONLY_SECOND] = "new unit ",
                                                    [REMARK_UNSHOWN] = "tokens differ in ",
                                                    [REMARK_FAILED] = "cannot preprocess: ",
                                                    [REMARK_UNKNOWN] = "cannot compare ",
                                                    [REMARK_IMAGE] = ""};
    struct strvec unit = difference_unit_names(difference, remark->pairs.items, !*remark->text);
    char *const detail = remark->kind == REMARK_FAILED
                             ? messages_first_error(remark->text)
                             : mem_strdup(unit.items ? *unit.items : remark->text);
    char *const text =
        mem_format("%s%.*s", leads[remark->kind], (int)strcspn(detail, "\n"), detail);

    free(detail);
    strvec_free(&unit);
    return text;
}

static void add_change(struct verdicts *verdicts, size_t board, size_t change, bool is_sure)
{
    struct verdict *const verdict = &verdicts->items[board];
    const enum outlook outlook = is_sure ? OUTLOOK_CHANGED : OUTLOOK_UNKNOWN;

    if (is_sure)
        impact_add_index(&verdict->changes, change);
    verdict->is_in_doubt |= !is_sure;
    if (verdict->outlook < outlook) {
        verdict->outlook = outlook;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): change is an index into it */
        verdict->reason = verdicts->changes.items[change];
    }
}

/* Returns the index of one side of a changed line among the changes, whose keys are in seen. */
static size_t enter_line(struct verdicts *verdicts, struct map *seen, const struct change *change,
                         const struct line_pair *pair, int side)
{
    const struct listing *const text = change->texts[side];
    const struct listing_line *const line = &text->lines[pair->lines[side]];
    const int shown = pair->lines[1] != PAIRING_NONE;
    const size_t index =
        map_number(seen, mem_format("%d %u %s%s", side, line->number,
                                    listing_name(text, pair->lines[side], 1).text, change->name));

    if (index == verdicts->changes.count)
        strvec_adopt(&verdicts->changes,
                     mem_format("%s:%u", change->name,
                                change->texts[shown]->lines[pair->lines[shown]].number));
    return index;
}

static bool is_blank(const struct listing *text, size_t line)
{
    return text->lines[line].number == 0 || strspn(text->text.data + text->lines[line].start,
                                                   " \t\r\n") >= listing_length(text, line);
}

/* Hunks would not do: two boards may have one change among different lines. */
static void add_lines(struct verdicts *verdicts, struct map *seen,
                      const struct comparison *comparison, const struct change *change)
{
    struct indices boards = {0};

    for (size_t i = 0; i < change->pair_count; i++)
        impact_add_index(&boards, (size_t)(comparison->pairs.items[change->pairs[i]].match -
                                           comparison->matches));
    for (size_t i = 0; i < 2 * change->lines.count; i++) {
        const struct line_pair *const pair = &change->lines.items[i / 2];
        const int side = i % 2 == 1;
        if (pair->verdict != LINE_CHANGED || pair->lines[side] == PAIRING_NONE ||
            is_blank(change->texts[side], pair->lines[side]))
            continue;
        const size_t index = enter_line(verdicts, seen, change, pair, side);
        for (size_t b = 0; b < boards.count; b++)
            add_change(verdicts, boards.items[b], index, true);
    }
    free(boards.items);
}

static void add_remark(struct verdicts *verdicts, const struct difference *difference,
                       const struct remark *remark)
{
    strvec_adopt(&verdicts->changes, remark_text(difference, remark));
    for (size_t i = 0; i < remark->rows.count; i++)
        add_change(verdicts,
                   (size_t)(difference->impact.rows[remark->rows.items[i]].match -
                            difference->comparison.matches),
                   verdicts->changes.count - 1, remark->kind != REMARK_UNKNOWN);
}

/* Should no line tell why a pair differs, its board is changed all the same. */
static void add_rows(struct verdicts *verdicts, const struct difference *difference)
{
    for (size_t i = 0; i < difference->impact.row_count; i++) {
        const struct impact_row *const row = &difference->impact.rows[i];
        const size_t board = (size_t)(row->match - difference->comparison.matches);
        if (row->differing == 0 || verdicts->items[board].changes.count > 0)
            continue;
        strvec_adopt(&verdicts->changes, mem_format("tokens differ in %s", row->label));
        add_change(verdicts, board, verdicts->changes.count - 1, true);
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct verdict *)a)->config->name,
                  ((const struct verdict *)b)->config->name);
}

struct verdicts verdict_all(const struct difference *difference)
{
    const struct comparison *const comparison = &difference->comparison;
    const struct impact *const impact = &difference->impact;
    struct verdicts verdicts = {mem_alloc(comparison->match_count, sizeof(struct verdict)),
                                .count = comparison->match_count};
    struct map seen = {0};

    for (size_t i = 0; i < verdicts.count; i++) {
        const struct match *const match = &comparison->matches[i];
        const char *const reason = match->novelty ? match->novelty : match->doubt;
        verdicts.items[i] = (struct verdict){match->sides[1].config, impact_outlook_of(match),
                                             reason ? reason : "", .is_in_doubt = reason != NULL};
    }
    for (size_t i = 0; i < difference->changes.count; i++)
        add_lines(&verdicts, &seen, comparison, &difference->changes.items[i]);
    for (size_t i = 0; i < impact->remark_count; i++)
        add_remark(&verdicts, difference, &impact->remarks[i]);
    add_rows(&verdicts, difference);
    for (size_t i = 0; i < verdicts.count; i++) {
        const struct match *const twin = comparison->matches[i].twin;
        if (twin)
            add_change(&verdicts, i, *verdicts.items[twin - comparison->matches].changes.items,
                       true);
    }
    map_free(&seen);
    qsort(verdicts.items, verdicts.count, sizeof *verdicts.items, by_name);
    return verdicts;
}

json_t *verdict_to_json(const struct verdict *verdict)
{
    json_t *const variables = json_object();
    struct strvec settings = {0};

    roster_settings(verdict->config, &settings);
    for (size_t i = 0; i < settings.count; i++) {
        char *const equals = strchr(settings.items[i], '=');
        if (equals)
            json_object_setn_new(variables, settings.items[i], (size_t)(equals - settings.items[i]),
                                 json_text(equals + 1));
    }
    strvec_free(&settings);
    return json_pack("{so so ss so}", "config", json_text(verdict->config->name), "variables",
                     variables, "verdict", impact_outlook_name(verdict->outlook), "reason",
                     json_text(verdict->reason));
}
