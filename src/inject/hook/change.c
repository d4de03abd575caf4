/* The kernel refuses a write outside the sandbox, but does not tell gmpp, and Landlock lets a
 * file's mode and times be changed. So the hook gives the same refusal first, and notes the path.
 * open.c does that for its own calls; the others are here. */
#include "inject/hook/change.h"

#include "base/path.h"
#include "base/text.h"
#include "inject/hook/heed.h"
#include "inject/hook/hook.h"
#include "inject/hook/notice.h"
#include "inject/wire/rawfile.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

/* Another process of the build may be at the same file, so the first whole copy counts. */
static bool copy_aside(const char *path, const char *mark)
{
    char draft[PATH_MAX + 32];
    struct stat status;
    ssize_t sent = -1;

    snprintf(draft, sizeof draft, "%s/borrowed/%" PRId64, hook.session->scratch,
             session_new_id(hook.session));
    const int in = rawfile_open(AT_FDCWD, path, O_RDONLY | O_NOFOLLOW);
    const int out = (int)syscall(SYS_openat, AT_FDCWD, draft, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    while (fstat(in, &status) == 0 && (sent = sendfile(out, in, NULL, 1 << 30)) > 0)
        continue;
    const bool is_whole = sent == 0 && fchmod(out, status.st_mode & ALLPERMS) == 0 &&
                          futimens(out, (struct timespec[]){status.st_atim, status.st_mtim}) == 0;
    close(in);
    close(out);
    return is_whole &&
           (syscall(SYS_linkat, AT_FDCWD, draft, AT_FDCWD, mark, 0) == 0 || errno == EEXIST);
}

/* In a temporary folder that all programs share, the build may have what it makes, and the user's
 * files at the top. run/sandbox/borrowed.c undoes that by the marks which are left here. */
static bool borrow_temporary(const char *located)
{
    const char *const rest = session_shared_temporary(located);
    char top[PATH_MAX], mark[3 * PATH_MAX];
    struct statx status;

    if (!rest || !*rest || !(hook.session->opens_temporary || path_below("/dev", located)))
        return false;
    snprintf(top, sizeof top, "%.*s", (int)(rest + strcspn(rest, "/") - located), located);
    snprintf(mark, sizeof mark, "%s/borrowed%s", hook.session->scratch, top);
    if (syscall(SYS_faccessat, AT_FDCWD, mark, F_OK) == 0)
        return true;
    if (syscall(SYS_statx, AT_FDCWD, top, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS | STATX_BTIME,
                &status) != 0)
        return strchr(rest, '/') || syscall(SYS_mkdirat, AT_FDCWD, mark, 0700) == 0 ||
               errno == EEXIST;
    /* mkstemp and mkdtemp choose their names unseen. */
    if (!(status.stx_mask & STATX_BTIME)
            ? S_ISDIR(status.stx_mode)
            : status.stx_btime.tv_sec * 1000000000 + status.stx_btime.tv_nsec > hook.session->start)
        return true;
    return S_ISREG(status.stx_mode) && status.stx_uid == geteuid() && status.stx_nlink == 1 &&
           copy_aside(top, mark);
}

/* What the user could not change either is no doing of the sandbox's. */
static bool is_closed_to_user(const char *located)
{
    char folder[PATH_MAX];

    snprintf(folder, sizeof folder, "%.*s", (int)(path_base(located) - located), located);
    return HOOK_NEXT(access)(located, W_OK) != 0 && errno != EROFS &&
           HOOK_NEXT(access)(folder, W_OK) != 0 && errno != EROFS;
}

bool change_is_permitted(const char *path, const char *located)
{
    char here[PATH_MAX];

    if (session_permits(hook.session, located) || borrow_temporary(located))
        return true;
    if (!is_closed_to_user(located))
        journal_note(hook.session, ENTRY_REFUSED, hook.line.id, located, path,
                     *path == '/' ? NULL : getcwd(here, sizeof here));
    errno = EACCES;
    return false;
}

/* What a call does to its path. If it would fail for the file's being there or not, it is let. */
enum change { MAKES, MAKES_LINK, REMOVES, ALTERS, ALTERS_LINK };

static bool permits(enum change change, int folder, const char *path)
{
    const int cause = errno;
    char located[PATH_MAX];
    struct stat status;

    if (!hook.session || !path || !*path)
        return true;
    const bool exists = rawfile_stat(folder, path, &status, AT_SYMLINK_NOFOLLOW) == 0;
    const bool makes = change == MAKES || change == MAKES_LINK;
    if (change == MAKES_LINK)
        notice_link();
    if (exists && makes)
        notice_in_the_way(folder, path, &status);
    if (exists != makes && hook_locate(folder, path, change == ALTERS, located) &&
        !change_is_permitted(path, located))
        return false;
    errno = cause;
    return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the lists come with theirs
#define CHANGER(name, change, folder, parameters, arguments)                                       \
    HOOK_EXPORT int name parameters                                                                \
    {                                                                                              \
        return permits(change, folder, path) ? HOOK_NEXT(name) arguments : -1;                     \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define ALTERS_BY(flags) ((flags)&AT_SYMLINK_NOFOLLOW ? ALTERS_LINK : ALTERS)

CHANGER(mkdir, MAKES, AT_FDCWD, (const char *path, mode_t mode), (path, mode))
CHANGER(mkdirat, MAKES, at, (int at, const char *path, mode_t mode), (at, path, mode))
CHANGER(mkfifo, MAKES, AT_FDCWD, (const char *path, mode_t mode), (path, mode))
CHANGER(symlink, MAKES_LINK, AT_FDCWD, (const char *to, const char *path), (to, path))
CHANGER(symlinkat, MAKES_LINK, at, (const char *to, int at, const char *path), (to, at, path))
CHANGER(mkstemp, MAKES, AT_FDCWD, (char *path), (path))
CHANGER(mkstemp64, MAKES, AT_FDCWD, (char *path), (path))
CHANGER(mkostemp, MAKES, AT_FDCWD, (char *path, int flags), (path, flags))
CHANGER(unlinkat, REMOVES, at, (int at, const char *path, int flags), (at, path, flags))
CHANGER(rmdir, REMOVES, AT_FDCWD, (const char *path), (path))
CHANGER(remove, REMOVES, AT_FDCWD, (const char *path), (path))
CHANGER(truncate, ALTERS, AT_FDCWD, (const char *path, off_t size), (path, size))
CHANGER(truncate64, ALTERS, AT_FDCWD, (const char *path, off64_t size), (path, size))
CHANGER(chmod, ALTERS, AT_FDCWD, (const char *path, mode_t mode), (path, mode))
CHANGER(fchmodat, ALTERS_BY(flags), at, (int at, const char *path, mode_t mode, int flags),
        (at, path, mode, flags))
CHANGER(chown, ALTERS, AT_FDCWD, (const char *path, uid_t user, gid_t group), (path, user, group))
CHANGER(fchownat, ALTERS_BY(flags), at,
        (int at, const char *path, uid_t user, gid_t group, int flags),
        (at, path, user, group, flags))
CHANGER(utime, ALTERS, AT_FDCWD, (const char *path, const struct utimbuf *times), (path, times))
CHANGER(utimes, ALTERS, AT_FDCWD, (const char *path, const struct timeval times[2]), (path, times))
CHANGER(utimensat, ALTERS_BY(flags), at,
        (int at, const char *path, const struct timespec times[2], int flags),
        (at, path, times, flags))

/* A descriptor that can write was checked when it was opened. */
static bool permits_altering(int fd)
{
    char path[sizeof "/proc/self/fd/-2147483648"];

    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY || permits(ALTERS, AT_FDCWD, path);
}

HOOK_EXPORT int fchmod(int fd, mode_t mode)
{
    return permits_altering(fd) ? HOOK_NEXT(fchmod)(fd, mode) : -1;
}

HOOK_EXPORT int futimens(int fd, const struct timespec times[2])
{
    return permits_altering(fd) ? HOOK_NEXT(futimens)(fd, times) : -1;
}

/* make removes its intermediate files with this, which would take the sign of a reading along. */
HOOK_EXPORT int unlink(const char *path)
{
    struct stat status;

    if (hook.driver && rawfile_stat(AT_FDCWD, path, &status, 0) == 0)
        heed_found(AT_FDCWD, path, &status, false);
    return permits(REMOVES, AT_FDCWD, path) ? HOOK_NEXT(unlink)(path) : -1;
}

HOOK_EXPORT char *mkdtemp(char *path)
{
    return permits(MAKES, AT_FDCWD, path) ? HOOK_NEXT(mkdtemp)(path) : NULL;
}

/* These take no notice of TMPDIR. */
HOOK_EXPORT FILE *tmpfile(void)
{
    return permits(MAKES, AT_FDCWD, "/tmp/tmpfXXXXXX") ? HOOK_NEXT(tmpfile)() : NULL;
}

HOOK_EXPORT FILE *tmpfile64(void)
{
    return tmpfile();
}
