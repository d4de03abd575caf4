/* Order in time is ignored, since the commands of a pipeline run at once. That can only find too
 * much, which costs a run with real compiles or a warning, never a wrong text. */
#include "judge/dataflow.h"

#include "base/mem.h"

#include <inttypes.h>
#include <stdlib.h>

/* A file, under its path, or a line, under its number. */
struct vertex {
    const char *name;
    struct vertex **next;
    size_t next_count;
    bool is_sink, seen;
};

static struct vertex *file_vertex(struct map *vertices, const char *name)
{
    struct map_entry *const entry = map_enter(vertices, name);

    if (!entry->value) {
        struct vertex *const vertex = entry->value = mem_alloc(1, sizeof *vertex);
        vertex->name = name;
    }
    return entry->value;
}

static struct vertex *line_vertex(struct map *vertices, int64_t line)
{
    char name[24];

    snprintf(name, sizeof name, "%" PRId64, line);
    struct vertex *const vertex = file_vertex(vertices, name);
    vertex->name = NULL;
    return vertex;
}

static void lead(struct vertex *from, struct vertex *to)
{
    *MEM_APPEND(from->next, from->next_count) = to;
}

static void build(const struct history *history, struct map *vertices)
{
    bool *const is_read = mem_alloc(history->file_count, sizeof *is_read);

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind == ENTRY_READ)
            lead(file_vertex(vertices, note->first), line_vertex(vertices, note->line));
        else if (note->kind == ENTRY_WROTE)
            lead(line_vertex(vertices, note->line), file_vertex(vertices, note->first));
        else if (note->kind == ENTRY_MOVED || note->kind == ENTRY_LINKED)
            lead(file_vertex(vertices, note->first), file_vertex(vertices, note->second));
        else if (note->kind == ENTRY_STEERED)
            file_vertex(vertices, note->first)->is_sink = true;
    }
    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct candidate *const candidate = history->candidates.entries[i].value;
        for (size_t r = 0; candidate->unit && r < candidate->captured.unit.read_count; r++)
            is_read[candidate->captured.unit.reads[r]] = true;
    }
    for (size_t i = 0; i < history->file_count; i++)
        if (is_read[i] && history->files[i].kept)
            file_vertex(vertices, history->files[i].path)->is_sink = true;
    free(is_read);
}

static const char *find_sink(struct vertex *start)
{
    struct vertex pending = {0};
    const char *found = NULL;

    lead(&pending, start);
    for (size_t i = 0; i < pending.next_count && !found; i++) {
        struct vertex *const vertex = pending.next[i];
        if (vertex->is_sink)
            found = vertex->name;
        for (size_t n = 0; !vertex->seen && n < vertex->next_count; n++)
            lead(&pending, vertex->next[n]);
        vertex->seen = true;
    }
    free(pending.next);
    return found;
}

struct leak dataflow_find(const struct history *history, enum entry_kind kind)
{
    struct map vertices = {0};
    struct leak leak = {0};

    if (!history_find(history, kind))
        return leak;
    build(history, &vertices);
    for (size_t i = 0; i < history->note_count && !leak.cause; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind == kind && (leak.path = find_sink(line_vertex(&vertices, note->line))))
            leak.cause = note;
    }
    for (size_t i = 0; i < vertices.count; i++) {
        struct vertex *const vertex = vertices.entries[i].value;
        free(vertex->next);
        free(vertex);
    }
    map_free(&vertices);
    return leak;
}
