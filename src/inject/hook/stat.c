/* The stat and access calls, which tell two untruths. A tool that a profile stands in for is there,
 * wherever it is looked for. And to make, an earlier build's outputs are out of date: no file is
 * touched or removed for that, since some are a vendor's and have no rule. */
#include "inject/hook/hook.h"

#include "base/path.h"
#include "base/text.h"
#include "inject/hook/lineage.h"
#include "inject/hook/mirror.h"
#include "inject/hook/notice.h"
#include "inject/wire/rawfile.h"
#include "inject/wire/tool.h"
#include "inject/wire/trail.h"
#include "lang/cc/language.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Dividing times by this keeps their order, and puts them before any source's. */
enum { AGEING = 8, NANOSECONDS = 1000000000 };

/* What programs built for a C library before 2.33 call. */
int __xstat(int version, const char *path, struct stat *status);
int __xstat64(int version, const char *path, struct stat64 *status);

_Static_assert(sizeof(struct stat) == sizeof(struct stat64), "gmpp needs a 64-bit system");

static bool is_stood_in_for(const char *path)
{
    const int cause = errno;
    const bool found = hook.session && strchr(path, '/') && tool_has_profile(hook.session, path);

    errno = cause;
    return found;
}

static bool has_output_suffix(const char *path)
{
    return text_among(path_suffix(path), ".o .obj .lo .s .a .la .so");
}

/* Returns what an old file in the sandbox may be to make, or 0. */
static enum entry_kind role_of(const char *path, const struct stat *status)
{
    const char *const name = path_base(path);

    if (has_output_suffix(path))
        return ENTRY_OUTPUT;
    if (status->st_size == 0 || (strstr(name, "stamp") && !text_after(name, "stamp-h")))
        return ENTRY_STAMP;
    switch (rawfile_kind(AT_FDCWD, path)) {
    case FILE_HOOKABLE:
    case FILE_STATIC:
    case FILE_FOREIGN:
    case FILE_COMPILED:
        return ENTRY_OUTPUT;
    case FILE_BINARY:
        return ENTRY_BLOB;
    default:
        return 0;
    }
}

/* Returns false if make is to find no such file. */
static bool disguise(const char *path, struct stat *status)
{
    const struct session *const session = hook.session;
    const struct language *const language = language_of_file(path);
    char located[PATH_MAX];

    if ((language && language->kind == LANGUAGE_HEADER) ||
        !hook_locate(AT_FDCWD, path, false, located))
        return true;
    const bool is_inside = session_holds(session, located) ||
                           (language_is_object(path) && session_discards(session, located));
    const enum entry_kind role = language_is_source(path) ? ENTRY_SOURCE
                                 : is_inside              ? role_of(path, status)
                                                          : 0;
    if (role && session->pass == PASS_OUTPUTS_OLD)
        journal_note(hook.session, role, hook.line.id, located, NULL, NULL);
    if (role == ENTRY_SOURCE && session->pass == PASS_SOURCES_NEW)
        status->st_mtim =
            (struct timespec){session->start / NANOSECONDS, session->start % NANOSECONDS};
    if (role == ENTRY_OUTPUT || has_output_suffix(path))
        status->st_mtim = (struct timespec){status->st_mtim.tv_sec / AGEING, 0};
    if (role == ENTRY_STAMP)
        return session->pass < PASS_STAMPS_GONE;
    return role != ENTRY_OUTPUT || session->pass < PASS_OUTPUTS_GONE;
}

/* A driver asks after its rules' files for their times. Others ask whether a file is there, and
 * so in effect does make of a source or header that it would otherwise make. It would search a
 * folder on its VPATH, if that were there. */
static void notice_status(const char *path, const struct stat *status)
{
    if (!hook.session || (status && session_wrote(hook.session, status)))
        return;
    if (!hook.driver)
        notice(notice_status_look(path), AT_FDCWD, path);
    else if (hook.in_make && !status && language_of_file(path) && !has_output_suffix(path))
        notice(LOOK_TESTED, AT_FDCWD, path);
    else if (hook.in_make && !status && !has_output_suffix(path) &&
             !text_among(path_base(path), "RCS SCCS"))
        notice(LOOK_SEARCHED, AT_FDCWD, path);
    else if (status && S_ISREG(status->st_mode) && !language_of_file(path) &&
             !has_output_suffix(path))
        notice(notice_gets_rules() ? LOOK_DATED : LOOK_WEIGHED, AT_FDCWD, path);
}

HOOK_EXPORT int fstatat(int folder, const char *path, struct stat *status, int flags)
{
    const int result = rawfile_stat(folder, path, status, flags);
    char real[PATH_MAX];

    if (result == 0 && S_ISLNK(status->st_mode) && mirror_find(folder, path, real))
        return fstatat(AT_FDCWD, real, status, flags);
    if (result == 0 && notice_walks_for_sizes())
        notice(LOOK_MEASURED, folder, path);
    if (result != 0 && folder == AT_FDCWD)
        notice_missed(path);
    /* With -n or -u, cp leaves what is there. */
    if (result == 0 && hook.session && text_is(program_invocation_short_name, "cp") &&
        S_ISREG(status->st_mode) && !session_wrote(hook.session, status)) {
        notice(LOOK_TESTED, folder, path);
        notice(LOOK_WEIGHED, folder, path);
    }
    return result == 0 && heed_found(folder, path, status, true)
               ? rawfile_stat(folder, path, status, flags)
               : result;
}

HOOK_EXPORT int fstatat64(int folder, const char *path, struct stat64 *status, int flags)
{
    return fstatat(folder, path, (struct stat *)status, flags);
}

/* For the calls that give no struct stat. */
static void heed_path(int folder, const char *path, bool may_measure)
{
    struct stat status;

    if (hook.heed != HEED_NOTHING && rawfile_stat(folder, path, &status, 0) == 0)
        heed_found(folder, path, &status, may_measure);
}

/* `test -f x || make-x` is a rule too, though no make knows of it. A shell that starts asks after
 * its own folder. */
static void note_asked(const char *path, const struct stat *status)
{
    struct stat here;

    if (trail_is_shell(program_invocation_short_name) &&
        !(S_ISDIR(status->st_mode) && rawfile_stat(AT_FDCWD, ".", &here, 0) == 0 &&
          here.st_ino == status->st_ino))
        notice_asked(AT_FDCWD, path);
}

/* No call tells that times were compared, as by `test x.in -nt x.h`. So where a source or header is
 * asked after next to another kind of file, the one may have been made from the other. */
static void note_pair(const char *path, const struct stat *status)
{
    static _Thread_local char last[256];
    const bool is_text = status && S_ISREG(status->st_mode) && status->st_size > 0 &&
                         !(status->st_mode & S_IXUSR) && !has_output_suffix(path) &&
                         strlen(path) < sizeof last;

    if (is_text && *last && !language_of_file(last) != !language_of_file(path))
        notice(LOOK_WEIGHED, AT_FDCWD, language_of_file(path) ? last : path);
    snprintf(last, sizeof last, "%s", is_text ? path : "");
}

static int look(const char *path, struct stat *status)
{
    const bool exists = fstatat(AT_FDCWD, path, status, 0) == 0;

    notice_status(path, exists ? status : NULL);
    if (hook.session && !hook.driver && !(hook.line.flags & LINE_PASSIVE))
        note_pair(path, exists && !session_wrote(hook.session, status) ? status : NULL);
    if (!exists) {
        lineage_missed(AT_FDCWD, path);
        return is_stood_in_for(path) ? rawfile_stat(AT_FDCWD, hook.session->shim, status, 0) : -1;
    }
    if (!hook.session || session_wrote(hook.session, status))
        return 0;
    note_asked(path, status);
    if (!hook.in_make || !S_ISREG(status->st_mode) || disguise(path, status))
        return 0;
    errno = ENOENT;
    return -1;
}

HOOK_EXPORT int stat(const char *path, struct stat *status)
{
    return look(path, status);
}

HOOK_EXPORT int stat64(const char *path, struct stat64 *status)
{
    return look(path, (struct stat *)status);
}

HOOK_EXPORT int __xstat(int version, const char *path, struct stat *status)
{
    (void)version;
    return look(path, status);
}

HOOK_EXPORT int __xstat64(int version, const char *path, struct stat64 *status)
{
    return __xstat(version, path, (struct stat *)status);
}

/* test -L calls this. */
HOOK_EXPORT int lstat(const char *path, struct stat *status)
{
    const int result = fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);

    notice_status(path, result == 0 ? status : NULL);
    return result;
}

HOOK_EXPORT int lstat64(const char *path, struct stat64 *status)
{
    return lstat(path, (struct stat *)status);
}

/* ls calls this. */
HOOK_EXPORT int statx(int folder, const char *path, int flags, unsigned mask, struct statx *status)
{
    char real[PATH_MAX];

    if ((flags & AT_SYMLINK_NOFOLLOW) && mirror_find(folder, path, real))
        path = real;
    notice(mask & STATX_SIZE ? LOOK_MEASURED : LOOK_TESTED, folder, path);
    if (mask & STATX_MTIME)
        notice(LOOK_TIMED, folder, path);
    heed_path(folder, path, mask & (STATX_SIZE | STATX_BLOCKS));
    return HOOK_NEXT(statx)(folder, path, flags, mask, status);
}

HOOK_EXPORT int faccessat(int folder, const char *path, int mode, int flags)
{
    notice(LOOK_TESTED, folder, path);
    heed_path(folder, path, false);
    if (HOOK_NEXT(faccessat)(folder, path, mode, flags) == 0 || is_stood_in_for(path))
        return 0;
    lineage_missed(folder, path);
    return -1;
}

HOOK_EXPORT int access(const char *path, int mode)
{
    return faccessat(AT_FDCWD, path, mode, 0);
}

HOOK_EXPORT int eaccess(const char *path, int mode)
{
    return faccessat(AT_FDCWD, path, mode, AT_EACCESS);
}

HOOK_EXPORT int euidaccess(const char *path, int mode)
{
    return faccessat(AT_FDCWD, path, mode, AT_EACCESS);
}
