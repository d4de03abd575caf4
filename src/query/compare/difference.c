#include "query/compare/difference.h"

#include "base/json.h"
#include "base/mem.h"
#include "query/compare/patch.h"
#include "query/compare/verdict.h"
#include "query/groups.h"

#include <stdlib.h>
#include <string.h>

static char *find(struct difference *difference, const char *out)
{
    struct comparison *const comparison = &difference->comparison;

    difference->is_complete = true;
    for (size_t i = 0; i < comparison->match_count; i++) {
        struct match *const match = &comparison->matches[i];
        for (int side = 0; side < 2 && !match->doubt; side++)
            if (match->sides[side].config->problems.count > 0)
                match->doubt = "its record is incomplete";
        difference->is_complete &= !match->doubt;
    }
    compare_run(comparison);
    char *const error = changes_find(&difference->changes, comparison);
    difference->hunks = hunks_of(&difference->changes, comparison->is_patch);
    difference->impact = impact_of(comparison, &difference->hunks);
    difference->is_complete &= !difference->impact.has_unknown;
    if (error || !difference->finds_untested)
        return error;
    return untested_find(&difference->untested, comparison, out);
}

char *difference_of_patch(struct difference *difference, const struct selection *selection,
                          const char *revision)
{
    struct patch patch = {revision, &difference->comparison.excluded,
                          .is_quick = difference->comparison.stops_early};
    char *error = patch_open(&patch, selection);

    difference->comparison.is_patch = true;
    difference->labels[0] = revision ? revision : "recorded";
    difference->labels[1] = selection->as_recorded ? "recorded" : "now";
    difference->warnings = patch.problems;
    difference->comparison.matches = patch.matches;
    difference->comparison.match_count = patch.match_count;
    if (!error)
        error = find(difference, selection->out);
    patch_close(&patch);
    return error;
}

char *difference_of_sides(struct difference *difference, const struct selection *selection,
                          char *const names[2])
{
    struct match *const match = difference->comparison.matches = mem_alloc(1, sizeof *match);
    char *const error = sides_named(match, selection, names);

    if (error)
        return error;
    difference->comparison.match_count = 1;
    difference->labels[0] = names[0];
    difference->labels[1] = names[1];
    const char *const change = sides_moved_on(match);
    if (change)
        strvec_adopt(&difference->warnings,
                     mem_format("these are compared as recorded; the tree has moved on, since %s "
                                "has changed",
                                change));
    return find(difference, selection->out);
}

struct strvec difference_unit_names(const struct difference *difference, const size_t *pairs,
                                    size_t count)
{
    struct strvec names = {0};

    for (size_t i = 0; i < count; i++) {
        const struct unit *const *const units = difference->comparison.pairs.items[pairs[i]].units;
        strvec_adopt(&names, groups_unit_name(units[1] ? units[1] : units[0]));
    }
    strvec_sort_unique(&names);
    return names;
}

/* Takes over the list. */
static json_t *list_of(struct strvec items)
{
    json_t *const list = json_list(&items, json_text);

    strvec_free(&items);
    return list;
}

static json_t *labels_of(const struct difference *difference, const struct indices *rows)
{
    json_t *const labels = json_array();

    for (size_t i = 0; i < rows->count; i++)
        json_array_append_new(labels, json_text(difference->impact.rows[rows->items[i]].label));
    return labels;
}

static json_t *row_to_json(const struct impact_row *row)
{
    const char *const verdict =
        impact_outlook_name(row->outlook == OUTLOOK_NEW ? OUTLOOK_CHANGED : row->outlook);

    return json_pack("{so so so ss sI sI sI sI sb}", "label", json_text(row->label), "config",
                     json_text(row->config->name), "target", json_text(row->target), "verdict",
                     verdict, "unit_count", (json_int_t)row->units, "changed_units",
                     (json_int_t)row->differing, "removed", (json_int_t)row->lines[0], "added",
                     (json_int_t)row->lines[1], "other_flags", row->has_other_flags);
}

static json_t *hunk_to_json(const struct difference *difference, size_t index)
{
    const struct hunk *const hunk = &difference->hunks.items[index];
    json_t *const lines = json_array(), *const numbers = json_array();

    for (const struct hunk_line *line = hunk->lines; line < hunk->lines + hunk->line_count;
         line++) {
        struct buf text = {0};
        hunks_add_line(&text, line);
        json_array_append_new(lines, json_text_n(text.data, text.length));
        json_array_append_new(
            numbers, json_pack("[II]", (json_int_t)line->numbers[0], (json_int_t)line->numbers[1]));
        buf_free(&text);
    }
    return json_pack("{so s[II] s[II] so so so so}", "file", json_text(hunk->name), "first",
                     (json_int_t)hunk->first[0], (json_int_t)hunk->first[1], "count",
                     (json_int_t)hunk->count[0], (json_int_t)hunk->count[1], "lines", lines,
                     "numbers", numbers, "targets",
                     labels_of(difference, &difference->impact.rows_of_hunk[index]), "units",
                     list_of(difference_unit_names(difference, hunk->pairs, hunk->pair_count)));
}

static json_t *remark_to_json(const struct difference *difference, const struct remark *remark)
{
    static const char *const kinds[REMARK_KINDS] = {"flags",  "gone",    "new",  "unshown",
                                                    "failed", "unknown", "image"};

    return json_pack(
        "{ss so so so}", "kind", kinds[remark->kind], "text", json_text(remark->text), "targets",
        labels_of(difference, &remark->rows), "units",
        list_of(difference_unit_names(difference, remark->pairs.items, remark->pairs.count)));
}

static json_t *stretch_to_json(const struct stretch *stretch)
{
    return json_pack("{so sI sI so so sb so}", "file", json_text(stretch->name), "first",
                     (json_int_t)stretch->first, "last", (json_int_t)stretch->last, "condition",
                     json_text(stretch->condition), "macros",
                     json_list(&stretch->macros, json_text), "removed", stretch->was_removed,
                     "reason", json_adopt(untested_reason(stretch)));
}

static json_t *boards_to_json(const struct difference *difference)
{
    const struct verdicts verdicts =
        difference->comparison.is_patch ? verdict_all(difference) : (struct verdicts){0};
    json_t *const boards = json_array();

    for (size_t i = 0; i < verdicts.count; i++)
        json_array_append_new(boards, verdict_to_json(&verdicts.items[i]));
    return boards;
}

json_t *difference_to_json(const struct difference *difference)
{
    const struct impact *const impact = &difference->impact;
    const bool is_complete = difference->is_complete;
    json_t *const targets = json_array(), *const hunks = json_array();
    json_t *const remarks = json_array(), *const untested = json_array();

    for (size_t i = 0; i < impact->row_count; i++)
        json_array_append_new(targets, row_to_json(&impact->rows[i]));
    for (size_t i = 0; i < difference->hunks.count; i++)
        json_array_append_new(hunks, hunk_to_json(difference, i));
    for (size_t i = 0; i < impact->remark_count; i++)
        json_array_append_new(remarks, remark_to_json(difference, &impact->remarks[i]));
    for (size_t i = 0; i < difference->untested.count; i++)
        json_array_append_new(untested, stretch_to_json(&difference->untested.items[i]));
    return json_pack(
        "{s[oo] sb sb so so so so so so s{sI sI}}", "sides", json_text(difference->labels[0]),
        json_text(difference->labels[1]), "same", is_complete && !impact->differs, "complete",
        is_complete, "boards", boards_to_json(difference), "targets", targets, "hunks", hunks,
        "remarks", remarks, "system_headers", json_list(&difference->changes.installed, json_text),
        "untested", untested, "ignored", "spelling", (json_int_t)difference->changes.respelt,
        "moved", (json_int_t)difference->changes.moved);
}
