#include "run/judge/history.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "inject/wire/look.h"

#include <inttypes.h>

static void add_captured(struct history *history, struct entry *entry)
{
    struct captured captured = captured_take(entry);
    struct lookups lookups = entry_take_lookups(entry);

    tables_add(&history->tables, &lookups, &captured.unit);
    lookup_free_all(&lookups);
    history->files = history->tables.files;
    history->file_count = history->tables.file_count;
    if (captured.unit.failure) {
        *MEM_APPEND(history->failures, history->failure_count) = captured;
        return;
    }
    struct candidate *const candidate = mem_alloc(1, sizeof *candidate);
    *candidate =
        (struct candidate){.captured = captured, .line = entry->line, .time = history->time};
    map_enter(&history->candidates, path_base(captured.unit.output))->value = candidate;
}

static void add_note(struct history *history, struct entry *entry)
{
    const enum entry_kind kind = entry->kind;
    struct note *const note = MEM_APPEND(history->notes, history->note_count);

    *note = (struct note){.kind = kind, .line = entry->line, .first = entry_take_optional(entry)};
    note->second = entry_take_optional(entry);
    note->third = entry_take_optional(entry);
    if (kind == ENTRY_MOVED || kind == ENTRY_LINKED)
        graph_move(&history->graph, note->first, note->second, kind == ENTRY_LINKED);
    note->time = history->time;
    if (kind == ENTRY_READ || kind == ENTRY_STEERED || kind == ENTRY_TESTED)
        note->product = map_get(&history->graph.at, note->first);
    if (note->product && kind != ENTRY_TESTED)
        note->product->used = true;
}

/* An entry that is still being written is read again next time. */
void history_follow(struct history *history)
{
    struct entry entry = {0};

    if (!history->journal && !(history->journal = fopen(history->session->journal, "re")))
        diag_fatal("cannot read %s:", history->session->journal);
    fseeko(history->journal, history->place, SEEK_SET);
    while (!history->session->broken && entry_read(&entry, history->journal)) {
        history->place += (off_t)(sizeof(uint32_t) + entry.bytes.length);
        history->time++;
        if (entry.kind == ENTRY_UNIT)
            add_captured(history, &entry);
        else if (entry.kind == ENTRY_PRODUCT)
            graph_add(&history->graph, &entry, history->time);
        else if (entry.kind != ENTRY_STEP && entry.kind != ENTRY_SHELL &&
                 entry.kind != ENTRY_COMMAND && entry.kind != ENTRY_ENDED)
            add_note(history, &entry);
    }
    buf_free(&entry.bytes);
}

void history_update(struct history *history)
{
    history_follow(history);
    rules_read(&history->rules, history->session);
}

static bool has_changed(const struct file *file, const char *path)
{
    struct digest digest;
    struct stat status;

    return file->size < 0 ||
           (stat(path, &status) == 0 && fs_nanoseconds(status.st_mtim) != file->mtime &&
            !(file->kept && digest_file(path, &digest) && digest_same(digest, file->digest)));
}

/* A folder on the include path may come at any time, so it counts only if something failed. */
static bool has_come(const char *path, bool failed)
{
    return fs_exists(path) && (failed || !fs_is_folder(path));
}

const char *history_changed_lookup(const struct history *history, bool failed)
{
    for (size_t i = 0; i < history->tables.lookup_count; i++) {
        const struct lookup *const lookup = &history->tables.lookups[i];
        if (session_holds(history->session, lookup->resolved) &&
            (lookup->kind == LOOKUP_READ
                 ? has_changed(&history->files[lookup->file], lookup->resolved)
                 : lookup->kind == LOOKUP_ABSENT && has_come(lookup->resolved, failed)))
            return lookup->resolved;
    }
    return NULL;
}

struct number_key history_key(int64_t number)
{
    struct number_key key;

    snprintf(key.text, sizeof key.text, "%" PRId64, number);
    return key;
}

const char *history_written(const struct note *note)
{
    return note->kind == ENTRY_WROTE                                 ? note->first
           : note->kind == ENTRY_MOVED || note->kind == ENTRY_LINKED ? note->second
                                                                     : NULL;
}

struct map history_filled(const struct history *history)
{
    struct map filled = {0};

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind == ENTRY_WROTE && !note->second)
            map_enter(&filled, note->first)->value = NULL;
        if (note->kind == ENTRY_MOVED)
            map_enter(&filled, note->second)->value = NULL;
        if (note->kind == ENTRY_LINKED) {
            const struct map_entry *const from = map_find(&filled, note->first);
            void *const original = from ? from->value : note->first;
            map_enter(&filled, note->second)->value = original;
        }
    }
    return filled;
}

char *history_looked_at(const struct note *note)
{
    return *note->first == LOOK_MATCHED ? path_join(note->second, note->third)
                                        : mem_strdup(note->second);
}

const struct note *history_find(const struct history *history, enum entry_kind kind)
{
    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == kind)
            return &history->notes[i];
    return NULL;
}
