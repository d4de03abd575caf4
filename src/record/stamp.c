#include "record/stamp.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { SMALL_PROGRAM_BYTES = 256 << 10 };

#define SECOND INT64_C(1000000000)

/* A file system that keeps no fractions may count in steps of two seconds, as FAT does. */
static bool is_too_new(struct timespec changed)
{
    const int64_t tick = changed.tv_nsec == 0 ? 2 * SECOND : SECOND / 50;
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return fs_nanoseconds(changed) + tick >= fs_nanoseconds(now);
}

struct stamp stamp_of(const struct stat *status)
{
    return (struct stamp){
        .size = status->st_size,
        .mtime = fs_nanoseconds(status->st_mtim),
        .ctime = is_too_new(status->st_ctim) ? 0 : fs_nanoseconds(status->st_ctim),
        .inode = status->st_ino,
    };
}

bool stamp_holds(const struct stamp *stamp, const struct stat *status)
{
    return stamp->ctime != 0 && stamp->ctime == fs_nanoseconds(status->st_ctim) &&
           stamp->mtime == fs_nanoseconds(status->st_mtim) && stamp->size == status->st_size &&
           stamp->inode == status->st_ino;
}

bool stamp_same_file(const char *path, const struct stamp *stamp, struct digest digest)
{
    struct stat status;
    struct digest now;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           (stamp_holds(stamp, &status) || (digest_file(path, &now) && digest_same(now, digest)));
}

struct digest stamp_program(const char *path)
{
    struct digest digest;
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (struct digest){0};
    if (status.st_size <= SMALL_PROGRAM_BYTES && digest_file(path, &digest))
        return digest;
    const int64_t identity[] = {status.st_size, fs_nanoseconds(status.st_mtim)};
    return digest_bytes(identity, sizeof identity);
}

struct digest stamp_birth(const char *path)
{
    struct file_handle *const handle = mem_alloc(1, sizeof *handle + MAX_HANDLE_SZ);
    struct statx status = {0};
    struct buf bytes = {0};
    int mount;

    handle->handle_bytes = MAX_HANDLE_SZ;
    name_to_handle_at(AT_FDCWD, path, handle, &mount, 0);
    statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_INO | STATX_BTIME, &status);
    buf_format(&bytes, "%s %llu %lld %u", path, status.stx_ino, status.stx_btime.tv_sec,
               status.stx_btime.tv_nsec);
    buf_add(&bytes, handle->f_handle, MAX_HANDLE_SZ);
    const struct digest birth = digest_bytes(bytes.data, bytes.length);
    buf_free(&bytes);
    free(handle);
    return birth;
}

struct digest stamp_shape(const char *path)
{
    char *const resolved = path_resolve(path);
    char target[PATH_MAX];
    const ssize_t length = readlink(path, target, sizeof target);
    struct stat status;
    struct buf shape = {0};

    buf_format(&shape, "%s\n%.*s\n", resolved, length > 0 ? (int)length : 0, target);
    if (stat(path, &status) == 0)
        buf_format(&shape, "%o %d", status.st_mode & (S_IFMT | S_IXUSR),
                   S_ISREG(status.st_mode) && status.st_size == 0);
    const struct digest digest = digest_bytes(shape.data, shape.length);
    buf_free(&shape);
    free(resolved);
    return digest;
}
