#include "run/explain.h"

#include "base/mem.h"
#include "base/text.h"
#include "inject/journal/unprefix.h"
#include "run/judge/assemble.h"

#include <stdio.h>
#include <string.h>

enum { MOST_GOALS = 4 };

/* An ENTRY_COMPILED has a source, a reason and, if the compile was forced, who needed it. */
void explain_compiles(const struct history *history, const struct config *config)
{
    const struct session *const session = history->session;
    struct strvec lines = {0};

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind != ENTRY_COMPILED)
            continue;
        const char *const who =
            !note->third                       ? ""
            : text_is(note->third, "$(shell)") ? "a $(shell) command "
            : text_is(note->third, "the build")
                ? "the build "
                : mem_format("the rule for %s ", assemble_name(session, config, note->third));
        strvec_adopt(&lines,
                     mem_format("%s: compiled, because %s%s",
                                assemble_name(session, config, note->first), who, note->second));
    }
    strvec_sort_unique(&lines);
    for (size_t i = 0; i < lines.count; i++)
        fprintf(stderr, "%s\n", lines.items[i]);
    if (lines.count == 0)
        fputs("Nothing was really compiled.\n", stderr);
    strvec_free(&lines);
}

/* Counts the units, and those that were compiled. A probe is no unit, and a source that is
 * compiled twice counts as two. */
static size_t count_compiled(const struct history *history, enum entry_kind kind, size_t *units)
{
    struct map sources = {0};
    size_t compiled = 0;

    *units = 0;
    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct candidate *const candidate = history->candidates.entries[i].value;
        if (candidate->unit != candidate || candidate->captured.unit.kind != UNIT_SOURCE)
            continue;
        ++*(size_t *)map_value(map_enter(&sources, candidate->captured.unit.source),
                               sizeof(size_t));
        ++*units;
    }
    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        size_t *const left = note->kind == kind ? map_get(&sources, note->first) : NULL;
        if (left && *left > 0) {
            --*left;
            compiled++;
        }
    }
    map_free(&sources);
    return compiled;
}

/* Returns the time of the first compile for a reader that no unit followed, or 0. Adds the sources
 * of the other compiles to a set. */
static size_t find_needless(const struct history *history, struct map *needed)
{
    struct map readers = {0};
    size_t last_unit = 0, first = 0;

    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct candidate *const candidate = history->candidates.entries[i].value;
        if (candidate->unit == candidate && candidate->captured.unit.kind == UNIT_SOURCE)
            last_unit = candidate->time;
    }
    for (size_t i = history->note_count; i-- > 0;) {
        const struct note *const note = &history->notes[i];
        if (note->kind != ENTRY_COMPILED)
            continue;
        if (note->third && note->time > last_unit)
            map_add(&readers, note->third);
        if (note->third && map_find(&readers, note->third))
            first = note->time;
        else
            map_add(needed, note->first);
    }
    map_free(&readers);
    return first;
}

/* Counts a product's units that a set has, and with takes marks them as dealt with. */
static size_t count_among(struct history *history, struct product *product, struct map *left,
                          bool takes)
{
    struct strvec ids = {0};
    size_t count = 0;

    graph_units(&history->graph, product, &ids);
    for (size_t i = 0; i < ids.count; i++) {
        struct map_entry *const entry = map_find(left, ids.items[i]);
        count += entry && entry->value;
        if (entry && takes)
            entry->value = NULL;
    }
    strvec_free(&ids);
    return count;
}

/* Names the few programs or libraries that hold all the units between them, and that one make had
 * made before the needless compiles began. Those must be most of all that were compiled. */
static void add_goals(struct history *history, const struct config *config, size_t compiled,
                      struct buf *line)
{
    struct map needed = {0}, left = {0};
    struct strvec goals = {0};
    const size_t before = find_needless(history, &needed);
    const char *folder = NULL;
    size_t missing = 0;

    for (size_t i = 0; i < history->candidates.count; i++) {
        struct candidate *const candidate = history->candidates.entries[i].value;
        const struct unit *const unit = &candidate->captured.unit;
        if (candidate->unit == candidate && unit->kind == UNIT_SOURCE &&
            !map_find(&needed, unit->source)) {
            map_enter(&left, history->candidates.entries[i].key)->value = candidate;
            missing++;
        }
    }
    for (size_t most = 1; missing > 0 && most > 0 && goals.count < MOST_GOALS; missing -= most) {
        struct product *best = NULL;
        most = 0;
        for (size_t i = 0; i < history->graph.count && history->graph.products[i]->time < before;
             i++) {
            struct product *const product = history->graph.products[i];
            const struct rule *const rule = map_get(&history->rules.files, product->path);
            const size_t count = rule && rule->goal && (!folder || text_is(folder, rule->folder))
                                     ? count_among(history, product, &left, false)
                                     : 0;
            best = count > most ? product : best;
            most = count > most ? count : most;
        }
        if (best) {
            const struct rule *const rule = map_get(&history->rules.files, best->path);
            count_among(history, best, &left, true);
            strvec_add(&goals, text_quoted(rule->goal));
            folder = rule->folder;
        }
    }
    if (missing == 0 && folder && needed.count * 2 < compiled) {
        const bool is_top = text_is(folder + strlen(history->session->prefix), config->tree);
        unprefix_list(history->session, &goals);
        buf_format(
            line, "\nThe goal%s %s%s%s would give the same units without that.",
            text_plural(goals.count), strvec_join(&goals, " "), is_top ? "" : ", of the make in ",
            is_top ? "" : mem_format("%s,", assemble_name(history->session, config, folder)));
    }
    map_free(&needed);
    map_free(&left);
    strvec_free(&goals);
}

struct cost explain_cost(struct history *history, const struct config *config)
{
    struct cost cost = {0};

    cost.compiled = count_compiled(history, ENTRY_COMPILED, &cost.units);
    cost.recalled = count_compiled(history, ENTRY_RECALLED, &cost.units);
    cost.is_high = cost.compiled * 10 > cost.units;
    buf_add_text(&cost.goals, "");
    if (cost.is_high)
        add_goals(history, config, cost.compiled, &cost.goals);
    return cost;
}

void explain_print_cost(const struct cost *cost, unsigned attempts, bool has_explained)
{
    if (attempts > 1)
        fprintf(stderr, "The build was started %u times%s", attempts,
                cost->is_high ? ", and " : "");
    if (cost->is_high)
        fprintf(stderr, "%zu of %zu unit%s %s really compiled", cost->compiled, cost->units,
                text_plural(cost->units), cost->compiled == 1 ? "was" : "were");
    if (cost->is_high && cost->recalled > 0)
        fprintf(stderr, ", %zu of them before", cost->recalled);
    if (cost->is_high || attempts > 1)
        fprintf(stderr, "%s%s\n", has_explained ? "." : "; --explain says why.", cost->goals.data);
}
