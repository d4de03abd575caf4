/* The calls that open, rename and link files. Besides forcing placeholders, they note which lines
 * write and read the build's own files. */
#include "inject/hook/hook.h"

#include "base/fs.h"
#include "inject/hook/change.h"
#include "inject/hook/demand.h"
#include "inject/hook/lineage.h"
#include "inject/hook/mirror.h"
#include "inject/hook/notice.h"
#include "inject/hook/twin.h"
#include "inject/wire/rawfile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* What programs built with _FORTIFY_SOURCE call. */
int __open_2(const char *path, int flags);
int __open64_2(const char *path, int flags);
int __openat_2(int folder, const char *path, int flags);
int __openat64_2(int folder, const char *path, int flags);

static bool refuse(int cause)
{
    errno = cause;
    return false;
}

/* Returns false, with errno, if the file may not be opened. */
static bool prepare(int folder, const char *path, int flags)
{
    const bool writes = (flags & O_ACCMODE) != O_RDONLY;
    const int cause = errno;
    char located[PATH_MAX];
    struct stat status;

    if (!hook.session || !path || (flags & (O_PATH | O_DIRECTORY)))
        return true;
    driver_forget(folder, path);
    const bool exists = rawfile_stat(folder, path, &status, 0) == 0;
    const bool is_new = exists && session_wrote(hook.session, &status);
    if (!exists)
        (flags & O_CREAT ? lineage_creates : lineage_missed)(folder, path);
    const bool reads = (flags & O_ACCMODE) != O_WRONLY && !(flags & O_TRUNC);
    if (reads && exists && !is_new)
        twin_spare(&status);
    if (reads && (exists ? !is_new && S_ISREG(status.st_mode) : !(flags & O_CREAT)))
        notice(LOOK_OPENED, folder, path);
    else if (exists && !is_new && !(flags & O_TRUNC) && !hook.touches && S_ISREG(status.st_mode))
        notice(LOOK_EXTENDED, folder, path);
    if ((!exists || S_ISREG(status.st_mode)) &&
        (writes || is_new || (!exists && (flags & O_CREAT))) &&
        hook_locate(folder, path, true, located)) {
        const bool steers = hook.in_make || (hook.line.flags & LINE_SHELL);
        if ((writes || (flags & O_CREAT)) && !change_is_permitted(path, located))
            return false;
        if (is_new && !(flags & O_TRUNC) && !hook.touches && !(hook.line.flags & LINE_COPIES) &&
            rawfile_placeholder(folder, path, &status))
            demand_file(located);
        /* A later pass reads what the first has left for the next build, such as depfiles. */
        if (!(hook.line.flags & LINE_PASSIVE) &&
            (!steers || hook.session->pass == PASS_OUTPUTS_OLD))
            journal_note(hook.session,
                         writes   ? ENTRY_WROTE
                         : steers ? ENTRY_STEERED
                                  : ENTRY_READ,
                         hook.line.id, located, hook.touches && exists ? "touch" : NULL, NULL);
    }
    errno = cause;
    return true;
}

static bool prepare_stream(const char *path, const char *mode)
{
    const int access = strchr(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
    return prepare(AT_FDCWD, path, access | (*mode == 'w' ? O_TRUNC : 0));
}

/* cp's reading of a placeholder must not pass for an unseen one. */
static int opened(int fd)
{
    const int cause = errno;

    if (fd >= 0 && (hook.line.flags & LINE_COPIES))
        fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NOATIME);
    errno = cause;
    return fd;
}

static mode_t take_mode(int flags, va_list rest)
{
    return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

/* Each of these comes twice, the second time for large files. */
#define OPENERS(bits)                                                                              \
    HOOK_EXPORT int open##bits(const char *path, int flags, ...)                                   \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, flags);                                                                     \
        const mode_t mode = take_mode(flags, rest);                                                \
        va_end(rest);                                                                              \
        return prepare(AT_FDCWD, path, flags) ? opened(mirror_open(AT_FDCWD, path, flags, mode))   \
                                              : -1;                                                \
    }                                                                                              \
    HOOK_EXPORT int openat##bits(int at, const char *path, int flags, ...)                         \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, flags);                                                                     \
        const mode_t mode = take_mode(flags, rest);                                                \
        va_end(rest);                                                                              \
        return prepare(at, path, flags) ? opened(mirror_open(at, path, flags, mode)) : -1;         \
    }                                                                                              \
    HOOK_EXPORT int __open##bits##_2(const char *path, int flags)                                  \
    {                                                                                              \
        return open##bits(path, flags, 0);                                                         \
    }                                                                                              \
    HOOK_EXPORT int __openat##bits##_2(int at, const char *path, int flags)                        \
    {                                                                                              \
        return openat##bits(at, path, flags, 0);                                                   \
    }                                                                                              \
    HOOK_EXPORT int creat##bits(const char *path, mode_t mode)                                     \
    {                                                                                              \
        return open##bits(path, O_WRONLY | O_CREAT | O_TRUNC, mode);                               \
    }                                                                                              \
    HOOK_EXPORT FILE *fopen##bits(const char *path, const char *mode)                              \
    {                                                                                              \
        return prepare_stream(path, mode) ? HOOK_NEXT(fopen##bits)(path, mode) : NULL;             \
    }                                                                                              \
    HOOK_EXPORT FILE *freopen##bits(const char *path, const char *mode, FILE *stream)              \
    {                                                                                              \
        return prepare_stream(path, mode) ? HOOK_NEXT(freopen##bits)(path, mode, stream) : NULL;   \
    }
OPENERS()
OPENERS(64)

__attribute__((noinline)) static void prepare_library(const char *path)
{
    if (path && strchr(path, '/'))
        prepare(AT_FDCWD, path, O_RDONLY);
}

/* The loader takes its search path from dlopen's caller, so this must end in a tail call. */
HOOK_EXPORT void *dlopen(const char *path, int flags)
{
    prepare_library(path);
    return HOOK_NEXT(dlopen)(path, flags);
}

struct move {
    enum entry_kind kind;
    int from_folder;
    const char *from;
    int to_folder;
    const char *to;
    char located_from[PATH_MAX], located_to[PATH_MAX];
    bool is_located;
};

static bool prepare_move(struct move *move)
{
    move->is_located = hook.session &&
                       hook_locate(move->from_folder, move->from, false, move->located_from) &&
                       hook_locate(move->to_folder, move->to, false, move->located_to);
    if (!move->is_located) {
        lineage_creates(move->to_folder, move->to);
        return true;
    }
    if (!change_is_permitted(move->to, move->located_to) ||
        (move->kind == ENTRY_MOVED && !change_is_permitted(move->from, move->located_from)))
        return false;
    const bool leaves = !hook.session->in_place &&
                        session_discards(hook.session, move->located_from) &&
                        !session_discards(hook.session, move->located_to);
    /* As between file systems: mv then copies, and so forces each placeholder. */
    if (leaves && move->kind == ENTRY_MOVED)
        return refuse(EXDEV);
    if (leaves && rawfile_placeholder(AT_FDCWD, move->located_from, NULL))
        demand_file(move->located_from);
    return true;
}

static int finish_move(const struct move *move, int result)
{
    const int cause = errno;

    if (move->is_located && result != 0 && cause == EEXIST)
        notice_asked(move->to_folder, move->to);
    if (move->is_located && (result == 0 || cause == EXDEV) && !(hook.line.flags & LINE_PASSIVE))
        journal_note(hook.session, move->kind, hook.line.id, move->located_from, move->located_to,
                     NULL);
    errno = cause;
    return result;
}

HOOK_EXPORT int renameat2(int from_at, const char *from, int to_at, const char *to, unsigned flags)
{
    struct move move = {ENTRY_MOVED, from_at, from, to_at, to, "", "", false};
    return finish_move(
        &move, prepare_move(&move) ? HOOK_NEXT(renameat2)(from_at, from, to_at, to, flags) : -1);
}

HOOK_EXPORT int renameat(int from_at, const char *from, int to_at, const char *to)
{
    return renameat2(from_at, from, to_at, to, 0);
}

HOOK_EXPORT int rename(const char *from, const char *to)
{
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}

HOOK_EXPORT int linkat(int from_at, const char *from, int to_at, const char *to, int flags)
{
    struct move move = {ENTRY_LINKED, from_at, from, to_at, to, "", "", false};
    const int result =
        prepare_move(&move) ? HOOK_NEXT(linkat)(from_at, from, to_at, to, flags) : -1;

    /* No hard link can cross into the sandbox, as for `cp -al ../lib .`. A copy serves. */
    if (result != 0 && errno == EXDEV && move.is_located && !hook.session->in_place &&
        !session_holds(hook.session, move.located_from) &&
        session_discards(hook.session, move.located_to))
        return fs_copy_file(move.located_from, move.located_to) ? 0 : -1;
    return finish_move(&move, result);
}

HOOK_EXPORT int link(const char *from, const char *to)
{
    return linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}
