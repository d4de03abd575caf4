#include "inject/hook/notice.h"

#include "base/hash.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/hook/hook.h"
#include "inject/wire/sniff.h"
#include "inject/wire/tool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

/* What is in these is the machine's, except for makefiles and pkg-config's files. */
static const char *const system_folders[] = {"/usr", "/etc", "/bin", "/sbin", "/lib", "/lib64"};
static const char *const kernel_folders[] = {"/proc", "/sys", "/dev", "/run"};

static enum { NOTES_NOTHING, NOTES_HISTORY, NOTES_ALL } scope;

/* The shim runs some tools for real. A compiler's reads are its unit's, and a scan for
 * dependencies changes no command. But text from -E, or from objcopy, may go anywhere. */
static bool makes_data(char **argv)
{
    const enum tool_kind kind = tool_identify(hook.session, *argv).kind;
    bool preprocesses = false;

    for (; *argv; argv++) {
        if (text_among(*argv, "-M -MM"))
            return false;
        preprocesses |= text_is(*argv, "-E");
    }
    return preprocesses || kind == TOOL_PREPROCESSOR || kind == TOOL_OBJCOPY;
}

void notice_start(char **argv)
{
    const char *const program =
        (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    struct stat status;

    /* git opens whichever files it doubts, and in a sandbox it may doubt them all. */
    if (text_is(program_invocation_short_name, "git"))
        scope = NOTES_HISTORY;
    else if (!(hook.line.flags & LINE_PASSIVE) || makes_data(argv))
        scope = NOTES_ALL;
    if (program && !(hook.line.flags & LINE_PASSIVE) &&
        sniff_stat(AT_FDCWD, program, &status, 0) == 0 && !session_wrote(hook.session, &status))
        notice(LOOK_OPENED, AT_FDCWD, program);
}

static bool is_below(const char *const *folders, size_t count, const char *path)
{
    for (size_t i = 0; i < count; i++)
        if (path_below(folders[i], path))
            return true;
    return false;
}

static bool is_wanted(enum look look, const char *path)
{
    if (path_below(hook.session->scratch, path) &&
        !(*hook.session->prefix && path_below(hook.session->prefix, path)))
        return false;
    if (scope == NOTES_HISTORY)
        return look == LOOK_CHECKOUT || (look == LOOK_LISTED && strstr(path, "/refs/tags")) ||
               (look == LOOK_OPENED &&
                (text_among(path_base(path), "HEAD packed-refs") || strstr(path, "/refs/")));
    if (session_holds(hook.session, path))
        return true;
    if (is_below(system_folders, COUNT_OF(system_folders), path))
        return look == LOOK_OPENED && (hook.in_make || text_ends(path, ".pc"));
    return !is_below(kernel_folders, COUNT_OF(kernel_folders), path);
}

/* Thousands of recipes read the same few files. A look that loses its slot is noted twice. */
static bool is_new(enum look look, const char *path)
{
    const uint64_t hash = hash_text(HASH_START + look, path);
    atomic_ullong *const slot = &hook.session->looks[(hash >> 20) % COUNT_OF(hook.session->looks)];

    return *slot != hash && atomic_exchange(slot, hash) != hash;
}

/* Writes the folder's name and the path, as they are. Returns the first's length, or -1. */
static int spell(int folder, const char *path, char *spelt)
{
    char link[32];

    memset(spelt, 0, PATH_MAX);
    snprintf(link, sizeof link, "/proc/self/fd/%d", folder);
    if (*path != '/' && (folder == AT_FDCWD ? !getcwd(spelt, PATH_MAX)
                                            : readlinkat(AT_FDCWD, link, spelt, PATH_MAX - 1) < 0))
        return -1;
    const size_t used = strlen(spelt), room = PATH_MAX - used;
    return (size_t)snprintf(spelt + used, room, "%s%s", used ? "/" : "", path) < room ? (int)used
                                                                                      : -1;
}

void notice(enum look look, int folder, const char *path)
{
    char spelt[PATH_MAX];
    const int cause = errno;

    if (scope == NOTES_NOTHING || !path || !*path)
        return;
    if (scope == NOTES_HISTORY && look == LOOK_OPENED && text_is(path_base(path), "index"))
        look = LOOK_CHECKOUT;
    if (look == LOOK_OPENED && text_among(program_invocation_short_name, "cmp diff"))
        look = LOOK_COMPARED;
    const int folder_length = spell(folder, path, spelt);
    if (folder_length >= 0 && is_wanted(look, spelt) && is_new(look, spelt)) {
        if (look == LOOK_MATCHED)
            spelt[folder_length] = '\0';
        journal_note(hook.session, ENTRY_LOOKED, hook.line.id, (const char[]){(char)look, '\0'},
                     spelt, look == LOOK_MATCHED ? path : NULL);
    }
    errno = cause;
}

/* make lists every folder that it deals with, whatever it is after. */
static void notice_listing(int folder, const char *path)
{
    notice(hook.in_make ? LOOK_SEARCHED : LOOK_LISTED, folder, path);
}

HOOK_EXPORT DIR *opendir(const char *path)
{
    notice_listing(AT_FDCWD, path);
    return HOOK_NEXT(opendir)(path);
}

HOOK_EXPORT DIR *fdopendir(int folder)
{
    notice_listing(folder, ".");
    return HOOK_NEXT(fdopendir)(folder);
}

/* $(wildcard) is one of the callers of glob. */
#define LISTERS(bits)                                                                              \
    HOOK_EXPORT int glob##bits(const char *pattern, int flags, int (*complain)(const char *, int), \
                               glob##bits##_t *matches)                                            \
    {                                                                                              \
        notice(LOOK_MATCHED, AT_FDCWD, pattern);                                                   \
        return HOOK_NEXT(glob##bits)(pattern, flags, complain, matches);                           \
    }                                                                                              \
    HOOK_EXPORT int scandir##bits(                                                                 \
        const char *path, struct dirent##bits ***names, int (*wants)(const struct dirent##bits *), \
        int (*compare)(const struct dirent##bits **, const struct dirent##bits **))                \
    {                                                                                              \
        notice_listing(AT_FDCWD, path);                                                            \
        return HOOK_NEXT(scandir##bits)(path, names, wants, compare);                              \
    }
LISTERS()
LISTERS(64)

HOOK_EXPORT ssize_t readlink(const char *restrict path, char *restrict target, size_t room)
{
    const ssize_t length = readlinkat(AT_FDCWD, path, target, room);

    if (length >= 0)
        notice(LOOK_FOLLOWED, AT_FDCWD, path);
    return length;
}

HOOK_EXPORT char *__realpath_chk(const char *path, char *resolved, size_t room)
{
    notice(LOOK_FOLLOWED, AT_FDCWD, path);
    return HOOK_NEXT(__realpath_chk)(path, resolved, room);
}

/* dlsym may give the oldest realpath, which cannot allocate its result. */
HOOK_EXPORT char *realpath(const char *restrict path, char *restrict resolved)
{
    return __realpath_chk(path, resolved, PATH_MAX);
}
