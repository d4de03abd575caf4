#include "store/destination.h"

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

static struct written *entry_of(struct destination *destination, const char *name)
{
    struct map_entry *const entry = map_enter(&destination->files, name);

    if (!entry->value)
        entry->value = mem_alloc(1, sizeof(struct written));
    return entry->value;
}

/* Returns false if something else has the list's name. */
static bool read_list(struct destination *destination)
{
    char *const path = path_join(destination->folder, list_name);
    struct strvec lines = {0};
    struct buf text = {0};

    const bool is_ours = !buf_read_file(&text, path) || text.length == 0 ||
                         strncmp(text_skip_bom(text.data), heading, strlen(heading) - 1) == 0;
    strvec_split(&lines, text.data && is_ours ? text.data : "", "\r\n");
    for (size_t i = 1; i < lines.count; i++) {
        char *end;
        const uint64_t hash = strtoull(lines.items[i], &end, 16);
        if (end != lines.items[i] + HASH_DIGITS || *end != ' ')
            continue;
        char *const name = path_confined(end + 1);
        entry_of(destination, name)->hash = hash;
        free(name);
    }
    strvec_free(&lines);
    buf_free(&text);
    free(path);
    return is_ours;
}

void destination_open(struct destination *destination, const char *folder)
{
    *destination = (struct destination){.folder = folder};
    if (!*folder || (fs_exists(folder) && !fs_is_folder(folder)))
        diag_fatal("'%s' is not a folder", folder);
    if (!read_list(destination))
        diag_fatal("%s/%s is not gmpp's list of files; move it away", folder, list_name);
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

void destination_check(struct destination *destination, const char *name, const struct buf *text)
{
    char *const path = path_join(destination->folder, name);
    struct written *const written = entry_of(destination, name);
    const uint64_t now = hash_at(path);

    written->wanted = true;
    written->ready = now != 0 && now == hash_bytes(HASH_START, text->data, text->length);
    if (now != 0 && !written->ready && now != written->hash)
        diag_fatal("%s %s, so nothing was written; move it away", path,
                   written->hash ? "has been changed since gmpp wrote it"
                                 : "is blocked by something that gmpp did not write");
    free(path);
}

static void open_list(struct destination *destination, const char *mode)
{
    char *const path = path_join(destination->folder, list_name);

    if (!fs_make_folders(destination->folder) || !(destination->list = fopen(path, mode)))
        diag_fatal("cannot write %s:", path);
    if (ftell(destination->list) == 0)
        fputs(heading, destination->list);
    free(path);
}

static void note(const struct destination *destination, const char *name, uint64_t hash)
{
    fprintf(destination->list, "%016" PRIx64 " %s\n", hash, name);
}

/* Each file is listed as it is written, so an export that is cut short can be run again. */
void destination_write(struct destination *destination, const char *name, const struct buf *text)
{
    struct written *const written = entry_of(destination, name);

    if (written->ready)
        return;
    char *const path = path_join(destination->folder, name);
    if (!destination->list)
        open_list(destination, "ae");
    unlink(path); /* the user may have a hard link to the old one */
    note(destination, name, written->hash = hash_bytes(HASH_START, text->data, text->length));
    fflush(destination->list);
    if (!fs_write_file(path, text->data, text->length) &&
        !(fs_make_parents(path) && fs_write_file(path, text->data, text->length))) {
        diag_warn("cannot write %s:", path);
        unlink(path);
        exit(STATUS_CANNOT_START);
    }
    free(path);
}

void destination_prune(struct destination *destination, const char *subfolder)
{
    for (size_t i = 0; i < destination->files.count; i++) {
        const char *const name = destination->files.entries[i].key;
        struct written *const written = destination->files.entries[i].value;
        if (written->wanted || !written->hash || (subfolder && !path_below(subfolder, name)))
            continue;
        char *const path = path_join(destination->folder, name);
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

void destination_close(struct destination *destination)
{
    if (destination->list)
        fclose(destination->list);
    open_list(destination, "we");
    for (size_t i = 0; i < destination->files.count; i++) {
        struct written *const written = destination->files.entries[i].value;
        if (written->hash)
            note(destination, destination->files.entries[i].key, written->hash);
        free(written);
    }
    if (ferror(destination->list) | fclose(destination->list))
        diag_fatal("cannot write %s/%s:", destination->folder, list_name);
    map_free(&destination->files);
}

void destination_clear(const char *folder)
{
    struct destination destination = {.folder = folder};

    if (!read_list(&destination))
        return;
    destination_prune(&destination, NULL);
    unlink(path_join(folder, list_name));
}
