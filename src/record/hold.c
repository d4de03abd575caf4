#include "record/hold.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each inode has a range of bytes, so that one process may hold a folder more than once. */
enum { RANGE_BITS = 20, RANGE = 1 << RANGE_BITS };

static off_t range_of(ino_t inode)
{
    return (off_t)((inode << RANGE_BITS) & (UINT64_MAX >> 2));
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static void lock(const struct hold *hold, short type)
{
    fcntl(hold->fd, F_OFD_SETLK,
          &(struct flock){.l_type = type, .l_start = hold->byte, .l_len = 1});
}

/* Returns this process's descriptor for the output folder above a folder. */
static int descriptor_above(const char *folder)
{
    static struct map descriptors;
    char *const out = path_parent(folder);
    struct stat status = {0};

    stat(out, &status);
    char *const key = mem_format("%jd %ju %s", (intmax_t)getpid(), (uintmax_t)status.st_ino, out);
    struct map_entry *const entry = map_enter(&descriptors, key);
    const int fd = entry->value ? *(int *)entry->value : open_folder(out);
    if (!entry->value && fd >= 0)
        *(int *)(entry->value = mem_alloc(1, sizeof fd)) = fd;
    free(key);
    free(out);
    return fd;
}

/* Tries again if the folder was replaced before the lock was had. */
bool hold_take(struct hold *hold, const char *folder)
{
    static unsigned serial;
    const int fd = descriptor_above(folder);
    struct stat status;

    for (*hold = (struct hold){0}; fd >= 0 && stat(folder, &status) == 0; lock(hold, F_RDLCK)) {
        if (hold->process && hold->inode == status.st_ino)
            return true;
        hold_release(hold);
        *hold =
            (struct hold){getpid(), fd, range_of(status.st_ino) + serial++ % RANGE, status.st_ino};
    }
    return false;
}

static bool open_if_held(const struct hold *hold, const char *folder, const char *name, int *fd)
{
    const int place = open_folder(folder);
    struct stat status;

    if (place < 0)
        return false;
    const bool is_held = fstat(place, &status) == 0 && status.st_ino == hold->inode;
    if (is_held)
        *fd = openat(place, name, O_RDONLY | O_CLOEXEC);
    close(place);
    return is_held;
}

int hold_open(const struct hold *hold, const char *folder, const char *name)
{
    struct strvec names = {0};
    int fd = -1;
    bool found = hold->process && open_if_held(hold, folder, name, &fd);

    if (found)
        return fd;
    char *const out = path_parent(folder), *const private = path_join(out, ".gmpp");
    if (hold->process)
        fs_list(private, &names);
    for (size_t i = 0; i < names.count && !found; i++) {
        char *const old = path_join(private, names.items[i]);
        found = open_if_held(hold, old, name, &fd);
        free(old);
    }
    char *const path = path_join(folder, name);
    fd = found ? fd : open(path, O_RDONLY | O_CLOEXEC);
    strvec_free(&names);
    free(path);
    free(private);
    free(out);
    return fd;
}

void hold_release(struct hold *hold)
{
    if (hold->process == getpid())
        lock(hold, F_UNLCK);
    *hold = (struct hold){0};
}

bool hold_exists(const char *out, const char *folder)
{
    struct stat status;

    if (stat(folder, &status) != 0)
        return false;
    struct flock range = {.l_type = F_WRLCK, .l_start = range_of(status.st_ino), .l_len = RANGE};
    const int fd = open_folder(out);
    if (fd < 0)
        return true;
    const bool exists = fcntl(fd, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
    close(fd);
    return exists;
}
