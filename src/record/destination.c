/* New texts wait in a folder of their own, so a full disk is met before any old file is touched.
 * While they are moved in, the list has both the old hash and the new for each. So wherever a kill
 * comes, each file is whole, and the next export knows it for gmpp's.
 *
 * A line of the list is a hash, a space and a name. If the name holds a line end, there is a colon
 * for the space, and %XX for each line end and percent sign. */
#include "record/destination.h"

#include "base/fs.h"
#include "base/hash.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char list_name[] = ".gmpp-export", waiting_name[] = ".gmpp-export.new";
static const char heading[] = "The files that gmpp export wrote here, and may replace.\n";

enum { HASH_DIGITS = 16 };

struct written {
    uint64_t hash, next; /* the file is gmpp's if it has either; 0 is neither */
    bool wanted;         /* by this export */
    bool ready;          /* it has the wanted text already */
    bool doomed;
};

static struct written *entry_of(struct destination *destination, const char *name)
{
    struct map_entry *const entry = map_enter(&destination->files, name);

    if (!entry->value)
        entry->value = mem_alloc(1, sizeof(struct written));
    return entry->value;
}

static void unescape(char *name)
{
    char *to = name;

    for (const char *from = name; *from; from++, to++) {
        *to = *from;
        if (*from == '%' && from[1] && from[2]) {
            *to = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        }
    }
    *to = '\0';
}

static void read_line(struct destination *destination, char *line)
{
    char *end;
    const uint64_t hash = strtoull(line, &end, 16);

    if (end != line + HASH_DIGITS || (*end != ' ' && *end != ':'))
        return;
    if (*end == ':')
        unescape(end + 1);
    char *const name = path_confined(end + 1);
    struct written *const written = entry_of(destination, name);
    written->next = written->hash;
    written->hash = hash;
    free(name);
}

static void read_list(struct destination *destination)
{
    char *const path = path_join(destination->folder, list_name);
    struct strvec lines = {0};
    struct buf text = {0};

    if (buf_read_file(&text, path) && text.length > 0) {
        if (strncmp(text_skip_bom(text.data), heading, strlen(heading) - 1) == 0)
            strvec_split(&lines, text.data, "\r\n");
        else
            destination->error = mem_format("%s is not gmpp's list of files; move it away", path);
    }
    for (size_t i = 1; i < lines.count; i++)
        read_line(destination, lines.items[i]);
    strvec_free(&lines);
    buf_free(&text);
    free(path);
}

static void clear_waiting(const struct destination *destination)
{
    char *const path = path_join(destination->folder, waiting_name);

    fs_remove_tree(path);
    free(path);
}

static bool lock(struct destination *destination)
{
    destination->lock = open(destination->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (destination->lock < 0)
        return false;
    flock(destination->lock, LOCK_EX);
    clear_waiting(destination);
    read_list(destination);
    return true;
}

void destination_open(struct destination *destination, const char *folder)
{
    *destination = (struct destination){.folder = folder};
    if (!lock(destination) && (!*folder || (fs_exists(folder) && !fs_is_folder(folder))))
        destination->error = mem_format("'%s' is not a folder", folder);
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
    if (destination->error)
        return;
    char *const path = path_join(destination->folder, name);
    struct written *const written = entry_of(destination, name);
    const uint64_t now = hash_at(path);

    written->wanted = true;
    written->ready = now != 0 && now == hash_bytes(HASH_START, text->data, text->length);
    if (now != 0 && !written->ready && now != written->hash && now != written->next)
        destination->error =
            mem_format("%s %s, so nothing was written; move it away", path,
                       written->hash ? "has been changed since gmpp wrote it"
                                     : "is blocked by something that gmpp did not write");
    if (!written->ready || written->hash)
        written->hash = now;
    written->next = 0;
    free(path);
}

static void require(struct destination *destination, bool done, const char *name)
{
    if (!done && !destination->error)
        destination->error =
            mem_format("cannot write %s/%s: %s", destination->folder, name, strerror(errno));
}

static char *waiting_path(const struct destination *destination, size_t number)
{
    return mem_format("%s/%s/%zu", destination->folder, waiting_name, number);
}

static bool put_waiting(struct destination *destination, size_t number, const struct buf *text)
{
    char *const path = waiting_path(destination, number);
    const bool done =
        (destination->lock >= 0 || (fs_make_folders(destination->folder) && lock(destination))) &&
        (fs_write_file(path, text->data, text->length) ||
         (fs_make_parents(path) && fs_write_file(path, text->data, text->length)));

    free(path);
    return done;
}

void destination_write(struct destination *destination, const char *name, const struct buf *text)
{
    struct written *const written = entry_of(destination, name);

    if (written->ready || destination->error)
        return;
    require(destination, put_waiting(destination, destination->waiting.count, text), name);
    written->next = hash_bytes(HASH_START, text->data, text->length);
    strvec_add(&destination->waiting, name);
}

void destination_prune(struct destination *destination, const char *subfolder)
{
    for (size_t i = 0; i < destination->files.count; i++) {
        struct written *const written = destination->files.entries[i].value;
        written->doomed |= !written->wanted &&
                           (!subfolder || path_below(subfolder, destination->files.entries[i].key));
    }
}

static void remove_doomed(const struct destination *destination)
{
    for (size_t i = 0; i < destination->files.count; i++) {
        const char *const name = destination->files.entries[i].key;
        struct written *const written = destination->files.entries[i].value;
        if (!written->doomed || written->wanted)
            continue;
        char *const path = path_join(destination->folder, name);
        char *const inner = path + strlen(path) - strlen(name);
        const uint64_t now = hash_at(path);
        bool removed =
            now == 0 || ((now == written->hash || now == written->next) && unlink(path) == 0);
        for (char *slash; removed && (slash = strrchr(inner, '/'));) {
            *slash = '\0';
            removed = rmdir(path) == 0;
        }
        *written = (struct written){0};
        free(path);
    }
}

static void add_line(struct buf *list, uint64_t hash, const char *name)
{
    const bool is_plain = !strpbrk(name, "\r\n");

    if (hash == 0)
        return;
    buf_format(list, "%016" PRIx64 "%c", hash, is_plain ? ' ' : ':');
    for (; *name; name++) {
        if (!is_plain && strchr("\r\n%", *name))
            buf_format(list, "%%%02X", (unsigned)*name);
        else
            buf_add_char(list, *name);
    }
    buf_add_char(list, '\n');
}

static void write_list(struct destination *destination)
{
    char *const path = path_join(destination->folder, list_name);
    char *const waiting = waiting_path(destination, destination->waiting.count);
    struct buf list = {0};

    buf_add_text(&list, heading);
    for (size_t i = 0; i < destination->files.count; i++) {
        const struct written *const written = destination->files.entries[i].value;
        add_line(&list, written->hash, destination->files.entries[i].key);
        add_line(&list, written->next, destination->files.entries[i].key);
    }
    require(destination,
            put_waiting(destination, destination->waiting.count, &list) &&
                rename(waiting, path) == 0,
            list_name);
    buf_free(&list);
    free(waiting);
    free(path);
}

/* With moves false, only makes the folders, which also take room. */
static void move_waiting(struct destination *destination, bool moves)
{
    for (size_t i = 0; i < destination->waiting.count && !destination->error; i++) {
        const char *const name = destination->waiting.items[i];
        char *const from = waiting_path(destination, i);
        char *const to = path_join(destination->folder, name);
        struct written *const written = entry_of(destination, name);
        require(destination, moves ? rename(from, to) == 0 : fs_make_parents(to), name);
        if (moves && written->next)
            *written = (struct written){.hash = written->next, .wanted = true};
        free(from);
        free(to);
    }
}

static void release(struct destination *destination)
{
    if (destination->lock >= 0) {
        clear_waiting(destination);
        close(destination->lock);
    }
    map_free_all(&destination->files);
    strvec_free(&destination->waiting);
}

char *destination_close(struct destination *destination)
{
    sigset_t all, before;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    if (!destination->error)
        write_list(destination);
    move_waiting(destination, false);
    move_waiting(destination, true);
    if (!destination->error) {
        remove_doomed(destination);
        write_list(destination);
    }
    release(destination);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return destination->error;
}

void destination_clear(const char *folder)
{
    struct destination destination;
    char *const list = path_join(folder, list_name);

    destination_open(&destination, folder);
    if (!destination.error) {
        destination_prune(&destination, NULL);
        remove_doomed(&destination);
        unlink(list);
    }
    release(&destination);
    free(destination.error);
    free(list);
}
