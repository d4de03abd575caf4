/* Works back from the sinks, through the lines that wrote those files, to what those lines read:
 *
 *     main.c includes table.h  <-  `./gen > table.h` ran gen  <-  gen.o  <-  gen.c and its headers
 *
 * What a line reads before it starts a command has a say too, as in `cc $(cat flags) -c x.c`. But a
 * script that only signs the finished image is on no such chain. Nor is kbuild's fixdep, which
 * reads every header just after the compile, and writes only a note for the next build.
 *
 * The commands of a pipeline run at once, and its file is opened before any of them starts. So a
 * line is taken to write all that it learns before the file is read. That can only find too much,
 * which costs real compiles or a warning, never a wrong text. */
#include "run/judge/dataflow.h"

#include "base/fs.h"
#include "base/mem.h"
#include "inject/wire/look.h"
#include "record/depfile.h"
#include "record/inputs.h"

#define ALWAYS SIZE_MAX

/* What gets into a file or a line before a certain time can reach a sink. */
struct reach {
    size_t until;
    const char *sink;
    /* Of a line, for SINKS_COMMANDS: */
    size_t last_command; /* when it last compiled, linked, ran objcopy or made a symlink */
    bool has_output;     /* it left a file with something in it */
    bool writes_unseen;  /* it ran a program whose writes are not noted */
};

static struct reach *enter(struct dataflow *flow, const char *key)
{
    return map_value(map_enter(&flow->reaches, key), sizeof(struct reach));
}

static const struct reach *reach_at(const struct dataflow *flow, const char *key, size_t time)
{
    const struct reach *const reach = map_get(&flow->reaches, key);
    return reach && reach->until > time ? reach : NULL;
}

/* Tells whether that is more than was known. */
static bool extend(struct dataflow *flow, const char *key, size_t until, const char *sink)
{
    struct reach *const reach = enter(flow, key);

    if (reach->until >= until)
        return false;
    reach->until = until;
    reach->sink = sink;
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

static void add_command(struct dataflow *flow, int64_t line, size_t time, bool decides)
{
    struct reach *const reach = enter(flow, history_key(line).text);

    if (decides)
        extend(flow, history_key(line).text, time, "");
    reach->last_command = time > reach->last_command ? time : reach->last_command;
    flow->last_command = time > flow->last_command ? time : flow->last_command;
}

static void add_commands(struct dataflow *flow, const struct history *history, struct map *written)
{
    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        const char *const path = history_written(note);
        struct stat status;
        if (!path && (note->kind != ENTRY_LOOKED || !note->first[1]))
            continue;
        struct reach *const line = enter(flow, history_key(note->line).text);
        if (path)
            map_add(written, path);
        if (path && note->kind != ENTRY_LINKED && !line->has_output)
            line->has_output = stat(path, &status) == 0 && status.st_size > 0;
        if (note->kind == ENTRY_LOOKED && note->first[1] == LOOK_UNSEEN)
            line->writes_unseen = true;
        else if (note->kind == ENTRY_LOOKED && note->first[1])
            add_command(flow, note->line, note->time, note->first[1] == LOOK_DECIDES);
    }
    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct candidate *const candidate = history->candidates.entries[i].value;
        add_command(flow, candidate->line, candidate->time, true);
        flow->last_compile = candidate->time;
    }
    for (size_t i = 0; i < history->graph.count; i++) {
        const struct product *const product = history->graph.products[i];
        add_command(flow, product->line, product->time, product->kind != PRODUCT_COPY);
    }
    for (size_t i = 0; i < history->file_count; i++)
        if (history->files[i].kept)
            extend(flow, history->files[i].path, ALWAYS, "");
}

/* Takes in the file that a note tells of being read, on behalf of a reader that has that reach.
 * Whether an object is there does not hang on what is in it, and a loop that compiles and then
 * copies or lists each object takes no flags from one. Nor has a note of what was built a say, or
 * the image that a script reads after the last compile. */
static bool add_read(struct dataflow *flow, const struct note *note, const struct reach *reader)
{
    if (flow->sinks != SINKS_COMMANDS)
        return extend(flow, note->first, note->time, reader->sink);
    if (note->product &&
        (note->kind == ENTRY_TESTED || (note->line == 0 && note->time > flow->last_compile) ||
         (reader->until != ALWAYS && !graph_is_target(note->product))))
        return false;
    return !reach_at(flow, note->first, 0) && !inputs_is_tools_note(note->first) &&
           depfile_judge(note->first) != DEPFILE_YES && extend(flow, note->first, ALWAYS, "");
}

/* Carries what is known of a note's effect back to its cause, and tells whether that is news. */
static bool step_back(struct dataflow *flow, const struct note *note)
{
    const char *const written = history_written(note);
    const struct reach *reach;

    if (note->kind == ENTRY_STEERED || (note->kind == ENTRY_TESTED && note->second))
        return flow->sinks != SINKS_FAILURES &&
               add_read(flow, note, &(struct reach){.until = ALWAYS, .sink = note->first});
    if (note->kind == ENTRY_BROKE)
        return flow->sinks == SINKS_FAILURES &&
               extend(flow, history_key(note->line).text, note->time, "");
    if (note->kind == ENTRY_READ || note->kind == ENTRY_TESTED)
        return (reach = reach_at(flow, history_key(note->line).text, note->time)) &&
               add_read(flow, note, reach);
    if (!written || !(reach = reach_at(flow, written, note->time)))
        return false;
    const bool is_news =
        note->kind != ENTRY_WROTE &&
        extend(flow, note->first, reach->until == ALWAYS ? ALWAYS : note->time, reach->sink);
    return extend(flow, history_key(note->line).text, reach->until, reach->sink) || is_news;
}

/* If nobody was seen to write a file that has a say, any line that writes unseen may have. */
static bool blame_unseen(struct dataflow *flow, const struct history *history,
                         const struct map *written)
{
    bool has_orphan = false, is_news = false;
    struct stat status;

    for (size_t i = 0; i < flow->reaches.count && !has_orphan; i++) {
        const char *const path = flow->reaches.entries[i].key;
        has_orphan = *path == '/' && !map_find(written, path) &&
                     !map_find(&history->graph.at, path) && stat(path, &status) == 0 &&
                     fs_nanoseconds(status.st_mtim) >= history->session->start;
    }
    for (size_t i = 0; i < flow->reaches.count && has_orphan; i++)
        if (((const struct reach *)flow->reaches.entries[i].value)->writes_unseen)
            is_news |= extend(flow, flow->reaches.entries[i].key, ALWAYS, "");
    return is_news;
}

struct dataflow dataflow_trace(const struct history *history, enum sinks sinks)
{
    struct dataflow flow = {.sinks = sinks};
    struct map written = {0};

    if (sinks == SINKS_UNITS)
        add_units(&flow, history);
    else /* What a script does outside any rule is one line, which may decide anything. */
        extend(&flow, history_key(0).text, ALWAYS, "");
    if (sinks == SINKS_COMMANDS)
        add_commands(&flow, history, &written);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = history->note_count; i-- > 0;)
            grew |= step_back(&flow, &history->notes[i]);
        grew = grew || (sinks == SINKS_COMMANDS && blame_unseen(&flow, history, &written));
    }
    map_free(&written);
    return flow;
}

/* A line that left nothing might have, had it read something else: `grep -q X conf && touch x`. */
bool dataflow_heeds(const struct dataflow *flow, const struct note *note)
{
    const struct reach *const line = map_get(&flow->reaches, history_key(note->line).text);

    return (line && line->until == ALWAYS) ||
           note->time <= (line && line->has_output ? line->last_command : flow->last_command);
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
