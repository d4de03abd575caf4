#include "record/ledger.h"

#include "base/mem.h"
#include "base/path.h"
#include "record/reads.h"

#include <inttypes.h>
#include <stdlib.h>

/* As path_locate, asking the disk once for each folder. */
static char *locate(struct ledger *ledger, const char *path)
{
    char *const parent = path_parent(path);
    struct map_entry *const known = map_enter(&ledger->folders, parent);

    if (!known->value)
        known->value = path_resolve(parent);
    free(parent);
    return path_clean(known->value, path_base(path));
}

static const uint32_t *find_version(struct ledger *ledger, struct file file)
{
    char *const key =
        mem_format("%" PRIx64 " %" PRId64 " %s", file.hash, file.kept ? 0 : file.mtime, file.path);
    struct map_entry *const version = map_enter(&ledger->versions, key);

    if (version->value) {
        free(file.path);
    } else {
        uint32_t *const index = version->value = mem_alloc(1, sizeof *index);
        *index = (uint32_t)ledger->file_count;
        *MEM_APPEND(ledger->files, ledger->file_count) = file;
    }
    free(key);
    return version->value;
}

static uint32_t find_file(struct ledger *ledger, const char *directory, const char *description,
                          struct buf *key)
{
    struct file file = reads_parse(description);

    key->length = 0;
    buf_add_text(key, description);
    buf_add_text(key, file.path[0] == '/' ? "" : directory);
    const uint32_t *index = map_get(&ledger->spellings, key->data);
    if (!index) {
        char *const spelt = path_join(directory, file.path);
        file.path = locate(ledger, spelt);
        index = find_version(ledger, file);
        map_enter(&ledger->spellings, key->data)->value = (void *)index;
        free(spelt);
    }
    return *index;
}

static void add_candidate(struct ledger *ledger, struct entry *entry)
{
    struct candidate *const candidate = mem_alloc(1, sizeof *candidate);
    struct unit *const unit = &candidate->captured.unit;
    struct buf key = {0};

    candidate->captured = capture_take(entry);
    unit->read_count = (size_t)entry_take_number(entry);
    unit->reads = mem_alloc(unit->read_count, sizeof *unit->reads);
    for (size_t i = 0; i < unit->read_count; i++)
        unit->reads[i] = find_file(ledger, unit->directory, entry_take(entry), &key);
    buf_free(&key);
    map_enter(&ledger->candidates, path_base(unit->output))->value = candidate;
}

static char *take_field(struct entry *entry)
{
    const char *const text = entry_take(entry);
    return *text ? mem_strdup(text) : NULL;
}

static void add_note(struct ledger *ledger, struct entry *entry)
{
    const enum entry_kind kind = entry->kind;
    struct note *const note = MEM_APPEND(ledger->notes, ledger->note_count);

    *note = (struct note){.kind = kind, .line = entry->line, .first = take_field(entry)};
    note->second = take_field(entry);
    note->third = take_field(entry);
    if (kind == ENTRY_MOVED || kind == ENTRY_LINKED)
        graph_move(&ledger->graph, note->first, note->second, kind == ENTRY_LINKED);
    struct product *const product = kind == ENTRY_READ || kind == ENTRY_STEERED
                                        ? map_get(&ledger->graph.at, note->first)
                                        : NULL;
    if (product)
        product->used = true;
}

void ledger_update(struct ledger *ledger)
{
    struct entry entry = {0};

    if (!ledger->journal && !(ledger->journal = fopen(ledger->session->journal, "re")))
        diag_fatal("cannot read %s:", ledger->session->journal);
    clearerr(ledger->journal);
    while (!ledger->session->broken && entry_read(&entry, ledger->journal)) {
        if (entry.kind == ENTRY_UNIT)
            add_candidate(ledger, &entry);
        else if (entry.kind == ENTRY_MADE)
            graph_add(&ledger->graph, &entry);
        else if (entry.kind != ENTRY_NODE)
            add_note(ledger, &entry);
    }
    buf_free(&entry.bytes);
}

const struct note *ledger_find(const struct ledger *ledger, enum entry_kind kind)
{
    for (size_t i = 0; i < ledger->note_count; i++)
        if (ledger->notes[i].kind == kind)
            return &ledger->notes[i];
    return NULL;
}
