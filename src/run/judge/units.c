#include "run/judge/units.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/probe/probe.h"

#include <stdlib.h>

static bool is_unit(const struct history *history, const struct candidate *candidate)
{
    const struct unit *const unit = &candidate->captured.unit;
    const unsigned marks = candidate->marks;

    if (unit->read_count == 0)
        return false;
    const struct sequel sequel = {
        .compiled = candidate->compiled,
        .wanted = marks & MARK_WANTED,
        .used = marks & MARK_USED,
        .lasts = marks & MARK_LASTS,
        .source_lasts = !history->files[unit->reads[0]].kept || fs_exists(unit->source),
    };
    return probe_was_unit(candidate->captured.evidence, sequel);
}

/* sources are those of the units. The shim has left out the probes. */
static bool is_script(const struct history *history, const struct candidate *candidate,
                      const struct map *sources)
{
    const struct unit *const unit = &candidate->captured.unit;
    bool is_users = fs_exists(unit->source);

    for (size_t i = 0; i < unit->read_count; i++) {
        const struct file *const file = &history->files[unit->reads[i]];
        is_users |= !file->kept && !file->system;
    }
    return is_users && unit->read_count > 0 && !map_find(sources, unit->source);
}

static bool same_text(const struct history *history, const struct candidate *a,
                      const struct candidate *b)
{
    char *const first = captured_text_path(history->session, a->captured.id);
    char *const second = captured_text_path(history->session, b->captured.id);
    const bool same = fs_same_contents(first, second);

    free(first);
    free(second);
    return same;
}

/* Returns the earlier unit that a candidate repeats, or else the candidate. A later pass runs
 * phony recipes again, and counts only for what it adds. */
static struct candidate *first_of(const struct history *history, struct candidate *candidate,
                                  struct map *commands, struct map *pairs)
{
    const struct unit *const unit = &candidate->captured.unit;
    const bool is_temporary = path_below(history->session->temporary, unit->object) != NULL;
    char *const words = strvec_join(&unit->arguments, "\n");
    char *const command = mem_format("%s\n%s", unit->directory, words);
    char *const pair =
        mem_format("%s\n%s", unit->source, is_temporary ? path_base(unit->object) : unit->object);
    struct candidate *const same_pair = map_get(pairs, pair);
    struct candidate *const same_command = map_get(commands, command);
    struct candidate *first = candidate;

    if (same_command && same_text(history, same_command, candidate))
        first = same_command;
    else if (same_pair && same_pair->captured.pass != candidate->captured.pass)
        first = same_pair;
    else
        map_enter(commands, command)->value = map_enter(pairs, pair)->value = candidate;
    free(words);
    free(command);
    free(pair);
    return first;
}

/* Names a target in its units; with only_orphans, in those that have none. */
static void assign(struct history *history, struct product *target, bool only_orphans)
{
    struct strvec ids = {0};

    graph_units(&history->graph, target, &ids);
    for (size_t i = 0; i < ids.count; i++) {
        const struct candidate *const candidate = map_get(&history->candidates, ids.items[i]);
        if (!candidate || !candidate->unit)
            continue;
        struct strvec *const targets = &candidate->unit->captured.unit.targets;
        if (!only_orphans || targets->count == 0)
            strvec_add(targets, target->path);
    }
    strvec_free(&ids);
}

/* An object that a script made from others, as by patching one, holds their units. */
static void adopt_stray(struct history *history, struct product *taker, const char *path)
{
    const struct note *write = NULL;

    for (size_t i = 0; i < history->note_count && history->notes[i].time < taker->time; i++) {
        const struct note *const note = &history->notes[i];
        if ((note->kind == ENTRY_WROTE && text_is(note->first, path)) ||
            (note->kind == ENTRY_MOVED && text_is(note->second, path)))
            write = note;
    }
    for (size_t i = 0; write && i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        struct product *const read =
            note->kind == ENTRY_READ && note->line == write->line ? note->product : NULL;
        /* A program that was only run is a tool, and no part of its output. */
        if (!read || read->time >= taker->time || read == taker ||
            (read->kind == PRODUCT_PROGRAM && !language_is_object(read->path)))
            continue;
        *MEM_APPEND(taker->inputs, taker->input_count) = read;
        read->consumed = true;
        map_add(&history->graph.derived, path);
    }
}

void units_decide(struct history *history)
{
    struct graph *const graph = &history->graph;
    struct map commands = {0}, pairs = {0}, sources = {0};

    for (size_t i = 0; i < graph->count; i++)
        for (size_t s = 0; s < graph->products[i]->strays.count; s++)
            adopt_stray(history, graph->products[i], graph->products[i]->strays.items[s]);
    graph_mark(graph);
    for (size_t i = 0; i < graph->count; i++) {
        for (size_t u = 0; u < graph->products[i]->units.count; u++) {
            struct candidate *const candidate =
                map_get(&history->candidates, graph->products[i]->units.items[u]);
            if (candidate) {
                candidate->marks |= graph->products[i]->marks;
                candidate->compiled = true;
            }
        }
    }
    for (size_t i = 0; i < history->candidates.count; i++) {
        struct candidate *const candidate = history->candidates.entries[i].value;
        if (candidate->marks & MARK_WANTED) /* what the build preprocessed, it then compiled */
            candidate->captured.unit.kind = UNIT_SOURCE;
        if (candidate->captured.unit.kind == UNIT_SOURCE && is_unit(history, candidate)) {
            candidate->unit = first_of(history, candidate, &commands, &pairs);
            map_add(&sources, candidate->captured.unit.source);
        }
    }
    for (size_t i = 0; i < history->candidates.count; i++) {
        struct candidate *const candidate = history->candidates.entries[i].value;
        if (candidate->captured.unit.kind == UNIT_SCRIPT && is_script(history, candidate, &sources))
            candidate->unit = first_of(history, candidate, &commands, &pairs);
    }
    map_free(&sources);
    map_free(&commands);
    map_free(&pairs);

    /* A program that was removed again, such as a host tool, is better than no target. */
    for (int removed = 0; removed <= 1; removed++)
        for (size_t i = 0; i < graph->count; i++)
            if (graph_is_target(graph->products[i]) &&
                graph_survives(graph, graph->products[i]) != removed)
                assign(history, graph->products[i], removed);
}
