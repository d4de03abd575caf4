/* The commands of a pipeline run at once, and its file is opened before any of them starts. So a
 * line is taken to write all that it learns before the file is read. That can only find too much,
 * which costs real compiles or a warning, never a wrong text. */
#include "run/judge/dataflow.h"

#include "base/mem.h"

/* What gets into a file or a line before a certain time can reach a sink. */
struct reach {
    size_t until;
    const char *sink;
};

static const struct reach *reach_at(const struct dataflow *flow, const char *key, size_t time)
{
    const struct reach *const reach = map_get(&flow->reaches, key);
    return reach && reach->until > time ? reach : NULL;
}

/* Tells whether that is more than was known. */
static bool extend(struct dataflow *flow, const char *key, size_t until, const char *sink)
{
    if (reach_at(flow, key, until - 1))
        return false;
    struct map_entry *const entry = map_enter(&flow->reaches, key);
    struct reach *const reach = entry->value ? entry->value : mem_alloc(1, sizeof *reach);
    *reach = (struct reach){until, sink};
    entry->value = reach;
    return true;
}

static void add_units(struct dataflow *flow, const struct history *history)
{
    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct candidate *const candidate = history->candidates.entries[i].value;
        const struct unit *const unit = &candidate->captured.unit;
        if (!candidate->unit)
            continue;
        extend(flow, history_key(candidate->line).text, candidate->time, unit->object);
        for (size_t r = 0; r < unit->read_count; r++) {
            const struct file *const file = &history->files[unit->reads[r]];
            if (file->kept)
                extend(flow, file->path, candidate->time, file->path);
        }
    }
}

/* Carries what is known of a note's effect back to its cause, and tells whether that is news. */
static bool step_back(struct dataflow *flow, const struct note *note, enum sinks sinks)
{
    const bool reads = note->kind == ENTRY_READ || note->kind == ENTRY_TESTED;
    const struct reach *reach;

    if (note->kind == ENTRY_STEERED || (note->kind == ENTRY_TESTED && note->second))
        return sinks == SINKS_UNITS && extend(flow, note->first, note->time, note->first);
    if (note->kind == ENTRY_BROKE)
        return sinks == SINKS_FAILURES &&
               extend(flow, history_key(note->line).text, note->time, "");
    if (note->kind == ENTRY_WROTE)
        return (reach = reach_at(flow, note->first, note->time)) &&
               extend(flow, history_key(note->line).text, reach->until, reach->sink);
    return (reads || note->kind == ENTRY_MOVED || note->kind == ENTRY_LINKED) &&
           (reach =
                reach_at(flow, reads ? history_key(note->line).text : note->second, note->time)) &&
           extend(flow, note->first, note->time, reach->sink);
}

struct dataflow dataflow_trace(const struct history *history, enum sinks sinks)
{
    struct dataflow flow = {0};

    if (sinks == SINKS_UNITS)
        add_units(&flow, history);
    else /* What a script does outside any rule is one line, whose status is the build's. */
        extend(&flow, history_key(0).text, SIZE_MAX, "");
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = history->note_count; i-- > 0;)
            grew |= step_back(&flow, &history->notes[i], sinks);
    }
    return flow;
}

const char *dataflow_from_file(const struct dataflow *flow, const char *path, size_t time)
{
    const struct reach *const reach = reach_at(flow, path, time);
    return reach ? reach->sink : NULL;
}

const char *dataflow_from_line(const struct dataflow *flow, int64_t line, size_t time)
{
    return dataflow_from_file(flow, history_key(line).text, time);
}

void dataflow_free(struct dataflow *flow)
{
    map_free_all(&flow->reaches);
}

struct leak dataflow_find(const struct history *history, enum entry_kind kind, enum sinks sinks)
{
    struct leak leak = {0};

    if (!history_find(history, kind))
        return leak;
    struct dataflow flow = dataflow_trace(history, sinks);
    for (size_t i = 0; i < history->note_count && !leak.cause; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind == kind && (leak.path = dataflow_from_line(&flow, note->line, note->time)))
            leak.cause = note;
    }
    dataflow_free(&flow);
    return leak;
}
