/* Order in time is ignored, since the commands of a pipeline run at once. That can only find too
 * much, which costs a run with real compiles or a warning, never a wrong text. */
#include "run/judge/dataflow.h"

#include "base/mem.h"

#include <inttypes.h>
#include <stdlib.h>

/* A file, under its path, or a line, under its number. */
struct vertex {
    const char *name;
    struct vertex **next;
    size_t next_count;
    bool is_input; /* a unit or make read this file */
    bool broke;    /* this line failed */
    bool seen;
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
            file_vertex(vertices, note->first)->is_input = true;
        else if (note->kind == ENTRY_BROKE)
            line_vertex(vertices, note->line)->broke = true;
    }
    /* What a script does outside any rule is one line, whose status is the build's. */
    line_vertex(vertices, 0)->broke = true;
    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct candidate *const candidate = history->candidates.entries[i].value;
        for (size_t r = 0; candidate->unit && r < candidate->captured.unit.read_count; r++)
            is_read[candidate->captured.unit.reads[r]] = true;
    }
    for (size_t i = 0; i < history->file_count; i++)
        if (is_read[i] && history->files[i].kept)
            file_vertex(vertices, history->files[i].path)->is_input = true;
    free(is_read);
}

static const struct vertex *find_sink(struct vertex *start, bool to_failure)
{
    struct vertex pending = {0};
    const struct vertex *found = NULL;

    lead(&pending, start);
    for (size_t i = 0; i < pending.next_count && !found; i++) {
        struct vertex *const vertex = pending.next[i];
        if (to_failure ? vertex->broke : vertex->is_input)
            found = vertex;
        for (size_t n = 0; !vertex->seen && n < vertex->next_count; n++)
            lead(&pending, vertex->next[n]);
        vertex->seen = true;
    }
    free(pending.next);
    return found;
}

static struct leak follow(const struct history *history, enum entry_kind kind, bool to_failure)
{
    struct map vertices = {0};
    struct leak leak = {0};

    if (!history_find(history, kind))
        return leak;
    build(history, &vertices);
    for (size_t i = 0; i < history->note_count && !leak.cause; i++) {
        const struct note *const note = &history->notes[i];
        const struct vertex *const sink =
            note->kind == kind ? find_sink(line_vertex(&vertices, note->line), to_failure) : NULL;
        if (sink)
            leak = (struct leak){note, sink->name};
    }
    for (size_t i = 0; i < vertices.count; i++) {
        struct vertex *const vertex = vertices.entries[i].value;
        free(vertex->next);
        free(vertex);
    }
    map_free(&vertices);
    return leak;
}

struct leak dataflow_find(const struct history *history, enum entry_kind kind)
{
    return follow(history, kind, false);
}

const struct note *dataflow_find_failure(const struct history *history, enum entry_kind kind)
{
    return follow(history, kind, true).cause;
}
