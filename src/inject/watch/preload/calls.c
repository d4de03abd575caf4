/* The calls by which GCC, clang and their wrappers reach files. */
#include "base/hash.h"
#include "inject/watch/preload/observer.h"
#include "inject/wire/rawfile.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define ALIAS(name) __attribute__((visibility("default"), alias(#name)))
/* The definition of a function that this library's own hides. */
#define NEXT(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

static int fail(int cause)
{
    errno = cause;
    return -1;
}

static int real_stat(int folder, const char *path, struct stat *status, int flags)
{
    return path ? (int)syscall(SYS_newfstatat, folder, path, status, flags) : fail(ENOENT);
}

static int real_open(int folder, const char *path, int flags, mode_t mode)
{
    return path ? (int)syscall(SYS_openat, folder, path, flags, mode) : fail(ENOENT);
}

static void note_miss(int folder, const char *name, bool opened)
{
    if (errno == ENOENT || errno == ENOTDIR)
        observer_note(folder, name, LOOKUP_ABSENT, opened, NULL);
}

static int open_to_read(int folder, const char *name, int flags)
{
    struct stat status;
    struct way way;

    observer_find(folder, name, &way);
    int fd = real_open(folder, way.path, flags, 0);
    if (fd < 0 && way.is_folder)
        fd = real_open(AT_FDCWD, "/", flags, 0);
    if (fd < 0) {
        note_miss(folder, name, true);
        return -1;
    }
    fstat(fd, &status);
    if (observer_force(folder, name, &status)) {
        close(fd);
        if (rawfile_placeholder(folder, name, NULL))
            return fail(EIO); /* the shim has told the journal why */
        fd = real_open(folder, name, flags, 0);
        fstat(fd, &status);
    }
    observer_note(folder, name, LOOKUP_READ, true, &status);
    return fd;
}

static int open_any(int folder, const char *name, int flags, mode_t mode)
{
    if ((flags & O_ACCMODE) == O_RDONLY && !(flags & O_CREAT))
        return open_to_read(folder, name, flags);
    if (observer_forbids(name))
        return real_open(AT_FDCWD, "/dev/null", flags & (O_ACCMODE | O_CLOEXEC), 0);
    observer_note(folder, name, LOOKUP_WRITTEN, true, NULL);
    return real_open(folder, name, flags, mode);
}

static mode_t take_mode(int flags, va_list rest)
{
    return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

EXPORT int open(const char *name, int flags, ...)
{
    va_list rest;

    va_start(rest, flags);
    const mode_t mode = take_mode(flags, rest);
    va_end(rest);
    return open_any(AT_FDCWD, name, flags, mode);
}

EXPORT int openat(int folder, const char *name, int flags, ...)
{
    va_list rest;

    va_start(rest, flags);
    const mode_t mode = take_mode(flags, rest);
    va_end(rest);
    return open_any(folder, name, flags, mode);
}

EXPORT FILE *fopen(const char *name, const char *mode)
{
    const int access = strchr(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
    const int making = *mode == 'w' ? O_CREAT | O_TRUNC : *mode == 'a' ? O_CREAT | O_APPEND : 0;
    const int others = (strchr(mode, 'e') ? O_CLOEXEC : 0) | (strchr(mode, 'x') ? O_EXCL : 0);
    const int fd = open_any(AT_FDCWD, name, access | making | others, 0666);

    return fd < 0 ? NULL : fdopen(fd, mode);
}

/* A driver passes long commands to its parts in such files. */
EXPORT int mkstemps(char *pattern, int suffix_length)
{
    const int fd = NEXT(mkstemps)(pattern, suffix_length);

    observer_note(AT_FDCWD, pattern, LOOKUP_WRITTEN, true, NULL);
    return fd;
}

EXPORT int fstatat(int folder, const char *name, struct stat *status, int flags)
{
    struct way way;

    observer_find(folder, name, &way);
    int result = real_stat(folder, way.path, status, flags);
    /* Compilers drop a folder that has the inode of another. */
    if (way.is_folder && (result != 0 || !S_ISDIR(status->st_mode))) {
        result = real_stat(AT_FDCWD, "/", status, 0);
        status->st_ino = hash_text(HASH_START, way.path);
    }
    if (result != 0)
        note_miss(folder, name, false);
    else
        observer_note(folder, name, LOOKUP_PRESENT, false, status);
    return result;
}

EXPORT int stat(const char *name, struct stat *status)
{
    return fstatat(AT_FDCWD, name, status, 0);
}

EXPORT int lstat(const char *name, struct stat *status)
{
    return fstatat(AT_FDCWD, name, status, AT_SYMLINK_NOFOLLOW);
}

/* Programs are sought on PATH, which is no part of a unit. */
EXPORT int access(const char *name, int mode)
{
    struct stat status;
    struct way way;

    if (!(mode & (X_OK | W_OK)) && stat(name, &status) != 0)
        return -1;
    observer_find(AT_FDCWD, name, &way);
    if (way.is_folder)
        return 0;
    return way.path ? (int)syscall(SYS_faccessat, AT_FDCWD, way.path, mode) : fail(ENOENT);
}

EXPORT char *getcwd(char *room, size_t size)
{
    const char *const directory = observer_directory();

    if (!directory)
        return NEXT(getcwd)(room, size);
    if (!room)
        return strdup(directory);
    errno = ERANGE;
    return strlen(directory) < size ? memcpy(room, directory, strlen(directory) + 1) : NULL;
}

/* What went nowhere need not be moved into place, and nothing else may be moved or removed. */
EXPORT int rename(const char *from, const char *to)
{
    observer_note(AT_FDCWD, to, LOOKUP_WRITTEN, true, NULL);
    return observer_forbids(from) || observer_forbids(to) ? 0 : NEXT(rename)(from, to);
}

EXPORT int unlink(const char *name)
{
    return observer_forbids(name) ? 0 : NEXT(unlink)(name);
}

EXPORT int remove(const char *name)
{
    return observer_forbids(name) ? 0 : NEXT(remove)(name);
}

EXPORT int mkdir(const char *name, mode_t mode)
{
    return observer_forbids(name) ? 0 : NEXT(mkdir)(name, mode);
}

/* Returns where a plugin is, in room that lasts. */
__attribute__((noinline)) static const char *find_plugin(const char *name)
{
    static struct way way;
    const int fd = open_to_read(AT_FDCWD, name, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return errno == EIO ? "/dev/null" : name;
    close(fd);
    observer_find(AT_FDCWD, name, &way);
    return way.path;
}

/* The loader takes its search path from dlopen's caller, so this must end in a tail call. */
EXPORT void *dlopen(const char *name, int flags)
{
    const char *const path = name && strchr(name, '/') ? find_plugin(name) : name;
    return NEXT(dlopen)(path, flags);
}

/* The same calls under the names that large files, _FORTIFY_SOURCE and older C libraries give. */
_Static_assert(sizeof(struct stat) == sizeof(struct stat64), "gmpp needs a 64-bit system");

#define VARIANTS(bits)                                                                             \
    int __open##bits##_2(const char *name, int flags);                                             \
    int __xstat##bits(int version, const char *name, struct stat *status);                         \
    int __lxstat##bits(int version, const char *name, struct stat *status);                        \
    EXPORT int __open##bits##_2(const char *name, int flags)                                       \
    {                                                                                              \
        return open_any(AT_FDCWD, name, flags, 0);                                                 \
    }                                                                                              \
    EXPORT int __xstat##bits(int version, const char *name, struct stat *status)                   \
    {                                                                                              \
        (void)version;                                                                             \
        return stat(name, status);                                                                 \
    }                                                                                              \
    EXPORT int __lxstat##bits(int version, const char *name, struct stat *status)                  \
    {                                                                                              \
        (void)version;                                                                             \
        return lstat(name, status);                                                                \
    }
VARIANTS()
VARIANTS(64)

ALIAS(open) int open64(const char *name, int flags, ...);
ALIAS(openat) int openat64(int folder, const char *name, int flags, ...);
ALIAS(fopen) FILE *fopen64(const char *name, const char *mode);

EXPORT int stat64(const char *name, struct stat64 *status)
{
    return stat(name, (struct stat *)status);
}

EXPORT int lstat64(const char *name, struct stat64 *status)
{
    return lstat(name, (struct stat *)status);
}
