#include "judge/history.h"

#include "base/mem.h"
#include "base/path.h"
#include "shim/reads.h"

#include <inttypes.h>
#include <stdlib.h>

/* As path_locate, asking the disk once for each folder. */
static char *locate(struct history *history, const char *path)
{
    char *const parent = path_parent(path);
    struct map_entry *const known = map_enter(&history->folders, parent);

    if (!known->value)
        known->value = path_resolve(parent);
    free(parent);
    return path_clean(known->value, path_base(path));
}

static const uint32_t *find_version(struct history *history, struct file file)
{
    char *const key =
        mem_format("%" PRIx64 " %" PRId64 " %s", file.hash, file.kept ? 0 : file.mtime, file.path);
    struct map_entry *const version = map_enter(&history->versions, key);

    if (version->value) {
        free(file.path);
    } else {
        uint32_t *const index = version->value = mem_alloc(1, sizeof *index);
        *index = (uint32_t)history->file_count;
        *MEM_APPEND(history->files, history->file_count) = file;
    }
    free(key);
    return version->value;
}

static uint32_t find_file(struct history *history, const char *directory, const char *description,
                          struct buf *key)
{
    struct file file = reads_parse(description);

    key->length = 0;
    buf_add_text(key, description);
    buf_add_text(key, file.path[0] == '/' ? "" : directory);
    const uint32_t *index = map_get(&history->spellings, key->data);
    if (!index) {
        char *const spelt = path_join(directory, file.path);
        file.path = locate(history, spelt);
        index = find_version(history, file);
        map_enter(&history->spellings, key->data)->value = (void *)index;
        free(spelt);
    }
    return *index;
}

static void add_candidate(struct history *history, struct entry *entry)
{
    struct candidate *const candidate = mem_alloc(1, sizeof *candidate);
    struct unit *const unit = &candidate->captured.unit;
    struct buf key = {0};

    candidate->captured = capture_take(entry);
    unit->read_count = (size_t)entry_take_number(entry);
    unit->reads = mem_alloc(unit->read_count, sizeof *unit->reads);
    for (size_t i = 0; i < unit->read_count; i++)
        unit->reads[i] = find_file(history, unit->directory, entry_take(entry), &key);
    buf_free(&key);
    map_enter(&history->candidates, path_base(unit->output))->value = candidate;
}

static char *take_field(struct entry *entry)
{
    const char *const text = entry_take(entry);
    return *text ? mem_strdup(text) : NULL;
}

static void add_note(struct history *history, struct entry *entry)
{
    const enum entry_kind kind = entry->kind;
    struct note *const note = MEM_APPEND(history->notes, history->note_count);

    *note = (struct note){.kind = kind, .line = entry->line, .first = take_field(entry)};
    note->second = take_field(entry);
    note->third = take_field(entry);
    if (kind == ENTRY_MOVED || kind == ENTRY_LINKED)
        graph_move(&history->graph, note->first, note->second, kind == ENTRY_LINKED);
    struct product *const product = kind == ENTRY_READ || kind == ENTRY_STEERED
                                        ? map_get(&history->graph.at, note->first)
                                        : NULL;
    if (product)
        product->used = true;
}

void history_update(struct history *history)
{
    struct entry entry = {0};

    if (!history->journal && !(history->journal = fopen(history->session->journal, "re")))
        diag_fatal("cannot read %s:", history->session->journal);
    clearerr(history->journal);
    while (!history->session->broken && entry_read(&entry, history->journal)) {
        if (entry.kind == ENTRY_UNIT)
            add_candidate(history, &entry);
        else if (entry.kind == ENTRY_PRODUCT)
            graph_add(&history->graph, &entry);
        else if (entry.kind != ENTRY_STEP && entry.kind != ENTRY_SHELL &&
                 entry.kind != ENTRY_COMMAND)
            add_note(history, &entry);
    }
    buf_free(&entry.bytes);
}

const struct note *history_find(const struct history *history, enum entry_kind kind)
{
    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == kind)
            return &history->notes[i];
    return NULL;
}
