#include "query/ledger.h"

#include "base/fs.h"
#include "base/hash.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char list_name[] = ".gmpp-export";
static const char heading[] = "The files that gmpp export wrote here, and may replace.\n";

enum { HASH_DIGITS = 16 };

struct written {
    uint64_t hash; /* 0 if the file is not gmpp's */
    bool wanted;   /* by this export */
    bool ready;    /* it has the wanted text already */
};

static struct written *entry_of(struct ledger *ledger, const char *name)
{
    struct map_entry *const entry = map_enter(&ledger->files, name);

    if (!entry->value)
        entry->value = mem_alloc(1, sizeof(struct written));
    return entry->value;
}

void ledger_open(struct ledger *ledger, const char *folder)
{
    char *const path = path_join(folder, list_name);
    struct strvec lines = {0};
    struct buf text = {0};

    *ledger = (struct ledger){.folder = folder};
    if (!*folder || (fs_exists(folder) && !fs_is_folder(folder)))
        diag_fatal("'%s' is not a folder", folder);
    if (buf_read_file(&text, path) && text.length > 0 &&
        strncmp(text_skip_bom(text.data), heading, strlen(heading) - 1) != 0)
        diag_fatal("%s is not gmpp's list of files; move it, or export elsewhere", path);
    strvec_split(&lines, text.data ? text.data : "", "\r\n");
    for (size_t i = 1; i < lines.count; i++) {
        char *end;
        const uint64_t hash = strtoull(lines.items[i], &end, 16);
        if (end != lines.items[i] + HASH_DIGITS || *end != ' ')
            continue;
        char *const name = path_confined(end + 1);
        entry_of(ledger, name)->hash = hash;
        free(name);
    }
    strvec_free(&lines);
    buf_free(&text);
    free(path);
}

/* Returns the hash of an ordinary file, 0 if there is nothing, and 1 for anything else. */
static uint64_t hash_at(const char *path)
{
    struct stat status;
    uint64_t hash;

    if (lstat(path, &status) != 0)
        return errno != ENOENT;
    return S_ISREG(status.st_mode) && hash_file(path, &hash) ? hash : 1;
}

void ledger_check(struct ledger *ledger, const char *name, const struct buf *text)
{
    char *const path = path_join(ledger->folder, name);
    struct written *const written = entry_of(ledger, name);
    const uint64_t now = hash_at(path);

    written->wanted = true;
    written->ready = now != 0 && now == hash_bytes(HASH_START, text->data, text->length);
    if (now != 0 && !written->ready && now != written->hash)
        diag_fatal("%s %s, so nothing was written; move it, or export elsewhere", path,
                   written->hash ? "has been changed since gmpp wrote it"
                                 : "is blocked by something that gmpp did not write");
    free(path);
}

static void open_list(struct ledger *ledger, const char *mode)
{
    char *const path = path_join(ledger->folder, list_name);

    if (!fs_make_folders(ledger->folder) || !(ledger->list = fopen(path, mode)))
        diag_fatal("cannot write %s:", path);
    if (ftell(ledger->list) == 0)
        fputs(heading, ledger->list);
    free(path);
}

static void note(const struct ledger *ledger, const char *name, uint64_t hash)
{
    fprintf(ledger->list, "%016" PRIx64 " %s\n", hash, name);
}

/* Each file is listed as it is written, so an export that is cut short can be run again. */
void ledger_write(struct ledger *ledger, const char *name, const struct buf *text)
{
    struct written *const written = entry_of(ledger, name);

    if (written->ready)
        return;
    char *const path = path_join(ledger->folder, name);
    if (!ledger->list)
        open_list(ledger, "ae");
    unlink(path); /* the user may have a hard link to the old one */
    note(ledger, name, written->hash = hash_bytes(HASH_START, text->data, text->length));
    fflush(ledger->list);
    if (!fs_write_file(path, text->data, text->length) &&
        !(fs_make_parents(path) && fs_write_file(path, text->data, text->length))) {
        diag_warn("cannot write %s:", path);
        unlink(path);
        exit(STATUS_CANNOT_START);
    }
    free(path);
}

void ledger_prune(struct ledger *ledger, const char *subfolder)
{
    for (size_t i = 0; i < ledger->files.count; i++) {
        const char *const name = ledger->files.entries[i].key;
        struct written *const written = ledger->files.entries[i].value;
        if (written->wanted || !written->hash || !path_below(subfolder, name))
            continue;
        char *const path = path_join(ledger->folder, name);
        char *const inner = path + strlen(path) - strlen(name);
        bool removed = hash_at(path) == written->hash && unlink(path) == 0;
        for (char *slash; removed && (slash = strrchr(inner, '/'));) {
            *slash = '\0';
            removed = rmdir(path) == 0;
        }
        written->hash = 0;
        free(path);
    }
}

void ledger_close(struct ledger *ledger)
{
    if (ledger->list)
        fclose(ledger->list);
    open_list(ledger, "we");
    for (size_t i = 0; i < ledger->files.count; i++) {
        struct written *const written = ledger->files.entries[i].value;
        if (written->hash)
            note(ledger, ledger->files.entries[i].key, written->hash);
        free(written);
    }
    if (ferror(ledger->list) | fclose(ledger->list))
        diag_fatal("cannot write %s/%s:", ledger->folder, list_name);
    map_free(&ledger->files);
}
