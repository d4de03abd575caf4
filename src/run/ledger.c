/* Each attempt's private copy has another name, so what is saved has the user's paths. */
#include "run/ledger.h"

#include "base/diag.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/journal/entry.h"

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

const char *ledger_users_path(const struct session *session, const char *path)
{
    const char *const rest = text_after(path, session->prefix);
    return rest ? rest : path;
}

/* What was not copied is reached through a link beside the copy. */
static char *take_path(struct entry *entry, const struct session *session)
{
    return path_locate(mem_format("%s%s", session->prefix, entry_take(entry)));
}

void ledger_load(struct ledger *ledger, const struct session *session)
{
    struct entry entry = {0};

    lseek(ledger->shared, 0, SEEK_SET);
    buf_read_fd(&entry.bytes, ledger->shared);
    while (entry.at < entry.bytes.length) {
        struct suspect *const suspect = ledger_enter(ledger, take_path(&entry, session));
        suspect->file.owner = (enum carried_owner)entry_take_number(&entry);
        suspect->file.found = entry_take_digest(&entry);
        suspect->file.made = entry_take_digest(&entry);
        suspect->mtime = entry_take_number(&entry);
        suspect->depth = entry_take_number(&entry);
        suspect->is_tried = entry_take_number(&entry);
        suspect->is_listed = entry_take_number(&entry);
        suspect->is_proven = entry_take_number(&entry);
        suspect->is_template = entry_take_number(&entry);
        suspect->is_makefile = entry_take_number(&entry);
        suspect->has_mattered = entry_take_number(&entry);
        for (int64_t left = entry_take_number(&entry); left > 0; left--)
            strvec_adopt(&suspect->sources, take_path(&entry, session));
    }
    buf_free(&entry.bytes);
}

void ledger_save(const struct ledger *ledger, const struct session *session)
{
    struct entry entry = {0};

    for (size_t i = 0; i < ledger->suspects.count; i++) {
        const struct suspect *const suspect = ledger_at(ledger, i);
        entry_put(&entry, ledger_users_path(session, suspect->file.path));
        entry_put_number(&entry, suspect->file.owner);
        entry_put_digest(&entry, suspect->file.found);
        entry_put_digest(&entry, suspect->file.made);
        entry_put_number(&entry, suspect->mtime);
        entry_put_number(&entry, suspect->depth);
        entry_put_number(&entry, suspect->is_tried);
        entry_put_number(&entry, suspect->is_listed);
        entry_put_number(&entry, suspect->is_proven);
        entry_put_number(&entry, suspect->is_template);
        entry_put_number(&entry, suspect->is_makefile);
        entry_put_number(&entry, suspect->has_mattered);
        entry_put_number(&entry, (int64_t)suspect->sources.count);
        for (size_t s = 0; s < suspect->sources.count; s++)
            entry_put(&entry, ledger_users_path(session, suspect->sources.items[s]));
    }
    if (ftruncate(ledger->shared, 0) != 0 || lseek(ledger->shared, 0, SEEK_SET) != 0 ||
        !fs_write_all(ledger->shared, entry.bytes.data, entry.bytes.length))
        diag_fatal("cannot write to the temporary folder:");
    buf_free(&entry.bytes);
}
