/* Each attempt's private copy has another name, so what is saved has the user's paths. */
#include "run/ledger.h"

#include "base/diag.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/journal/entry.h"

#include <string.h>
#include <unistd.h>

struct ledger ledger_open(void)
{
    return (struct ledger){.shared = proc_open_sink()};
}

struct suspect *ledger_enter(struct ledger *ledger, const char *path)
{
    struct map_entry *const entry = map_enter(&ledger->suspects, path);

    if (!entry->value) {
        struct suspect *const suspect = entry->value = mem_alloc(1, sizeof *suspect);
        suspect->file = (struct carried_file){.path = entry->key, .owner = CARRIED_USERS};
    }
    return entry->value;
}

struct suspect *ledger_at(const struct ledger *ledger, size_t index)
{
    return ledger->suspects.entries[index].value;
}

bool ledger_hides(const struct suspect *suspect)
{
    return suspect->file.owner == CARRIED_BUILDS;
}

static const char *without(const char *prefix, const char *path)
{
    const char *const rest = text_after(path, prefix);
    return rest ? rest : path;
}

const char *ledger_users_path(const struct session *session, const char *path)
{
    return without(session->prefix, path);
}

struct digest ledger_hidden(const struct ledger *ledger, const struct session *session)
{
    struct strvec paths = {0};

    for (size_t i = 0; i < ledger->suspects.count; i++)
        if (ledger_hides(ledger_at(ledger, i)))
            strvec_add(&paths, ledger_users_path(session, ledger_at(ledger, i)->file.path));
    strvec_sort_unique(&paths);
    const char *const text = strvec_join(&paths, "\n");
    return digest_bytes(text, strlen(text));
}

/* What was not copied is reached through a link beside the copy. */
static char *take_path(struct entry *entry, const char *prefix)
{
    return path_locate(mem_format("%s%s", prefix, entry_take(entry)));
}

static void unpack(struct ledger *ledger, const char *prefix)
{
    struct entry entry = {0};

    lseek(ledger->shared, 0, SEEK_SET);
    buf_read_fd(&entry.bytes, ledger->shared);
    while (entry.at < entry.bytes.length) {
        struct suspect *const suspect = ledger_enter(ledger, take_path(&entry, prefix));
        suspect->file.owner = (enum carried_owner)entry_take_number(&entry);
        suspect->file.found = entry_take_digest(&entry);
        suspect->file.made = entry_take_digest(&entry);
        suspect->mtime = entry_take_number(&entry);
        suspect->depth = entry_take_number(&entry);
        suspect->is_tried = entry_take_number(&entry);
        suspect->is_listed = entry_take_number(&entry);
        suspect->is_proven = entry_take_number(&entry);
        suspect->is_twin = entry_take_number(&entry);
        suspect->is_template = entry_take_number(&entry);
        suspect->is_makefile = entry_take_number(&entry);
        suspect->may_be_cache = entry_take_number(&entry);
        suspect->has_mattered = entry_take_number(&entry);
        for (int64_t left = entry_take_number(&entry); left > 0; left--)
            strvec_adopt(&suspect->sources, take_path(&entry, prefix));
    }
    buf_free(&entry.bytes);
}

static void pack(const struct suspect *suspect, const char *prefix, struct entry *entry)
{
    entry_put(entry, without(prefix, suspect->file.path));
    entry_put_number(entry, suspect->file.owner);
    entry_put_digest(entry, suspect->file.found);
    entry_put_digest(entry, suspect->file.made);
    entry_put_number(entry, suspect->mtime);
    entry_put_number(entry, suspect->depth);
    entry_put_number(entry, suspect->is_tried);
    entry_put_number(entry, suspect->is_listed);
    entry_put_number(entry, suspect->is_proven);
    entry_put_number(entry, suspect->is_twin);
    entry_put_number(entry, suspect->is_template);
    entry_put_number(entry, suspect->is_makefile);
    entry_put_number(entry, suspect->may_be_cache);
    entry_put_number(entry, suspect->has_mattered);
    entry_put_number(entry, (int64_t)suspect->sources.count);
    for (size_t s = 0; s < suspect->sources.count; s++)
        entry_put(entry, without(prefix, suspect->sources.items[s]));
}

static void share(const struct ledger *ledger, const char *bytes, size_t length)
{
    if (ftruncate(ledger->shared, 0) != 0 || lseek(ledger->shared, 0, SEEK_SET) != 0 ||
        !fs_write_all(ledger->shared, bytes, length))
        diag_fatal("cannot write to the temporary folder:");
}

void ledger_load(struct ledger *ledger, const struct session *session)
{
    unpack(ledger, session->prefix);
}

void ledger_save(const struct ledger *ledger, const struct session *session)
{
    struct entry entry = {0};

    for (size_t i = 0; i < ledger->suspects.count; i++)
        pack(ledger_at(ledger, i), session->prefix, &entry);
    share(ledger, entry.bytes.data, entry.bytes.length);
    buf_free(&entry.bytes);
}

/* Suspects are only ever added, so an index stands for the same one in every attempt. */
void ledger_catch_up(struct ledger *ledger, const struct session *session)
{
    struct ledger later = {.shared = ledger->shared};

    unpack(&later, "");
    for (size_t i = 0; i < ledger->suspects.count && i < later.suspects.count; i++) {
        struct suspect *const own = ledger_at(ledger, i);
        const struct suspect *const judged = ledger_at(&later, i);
        if (ledger_hides(judged))
            continue;
        own->file.owner = judged->file.owner;
        own->file.made = judged->file.made;
        own->has_mattered = judged->has_mattered;
    }
    ledger_save(ledger, session);
}

struct buf ledger_tried(const struct ledger *ledger)
{
    struct ledger saved = {.shared = ledger->shared};
    struct entry entry = {0};

    unpack(&saved, "");
    for (size_t i = 0; i < saved.suspects.count; i++)
        if (ledger_at(&saved, i)->is_tried)
            pack(ledger_at(&saved, i), "", &entry);
    return entry.bytes;
}

bool ledger_resume(const struct ledger *ledger, const char *bytes, size_t length)
{
    struct ledger earlier = {.shared = ledger->shared};
    bool holds = true;

    share(ledger, bytes, length);
    unpack(&earlier, "");
    for (size_t i = 0; i < earlier.suspects.count && holds; i++) {
        const struct carried_file *const file = &ledger_at(&earlier, i)->file;
        holds = stamp_same_file(file->path, &(struct stamp){0}, file->found);
    }
    if (!holds)
        share(ledger, "", 0);
    return holds;
}
