#include "inject/hook/notice.h"

#include "base/hash.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/hook/hook.h"
#include "inject/hook/mirror.h"
#include "inject/wire/rawfile.h"
#include "inject/wire/tool.h"
#include "lang/cc/language.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static const char *const kernel_folders[] = {"/proc", "/sys", "/dev", "/run"};

static enum { NOTES_NOTHING, NOTES_HISTORY, NOTES_ALL } scope;
static enum look of_index = LOOK_TRACKED; /* what git opens its index for */
static enum look of_status = LOOK_TESTED; /* what this program asks for a file's status for */
static bool walks_for_sizes, prints_text;
/* Of a program that gives up on a missing file without opening it; its destination, if any. */
static const char *last_word;
static bool takes_files, lists_untracked; /* if it is git */
static bool makes_links, is_meson;
static bool minds_folders; /* it fails if one that it would make is there */

static bool has_word(char **argv, const char *words)
{
    for (; *argv; argv++)
        if (text_among(*argv, words))
            return true;
    return false;
}

/* The shim runs some tools for real. A compiler's reads are its unit's, and a scan for
 * dependencies changes no command. But text from -E or from objcopy may go anywhere, and so may
 * the news that a library is installed. */
static bool makes_data(char **argv)
{
    const enum tool_kind kind = tool_identify(hook.session, *argv).kind;

    return !has_word(argv, "-M -MM") &&
           (has_word(argv, "-E") || kind == TOOL_PREPROCESSOR || kind == TOOL_OBJCOPY ||
            kind == TOOL_LINKER || (argv[1] && text_after(argv[1], "-print-file-name=")));
}

static enum look status_look(const char *name, char **argv, bool is_built)
{
    if (text_is(name, "cmake") && has_word(argv, "--check-build-system"))
        return LOOK_WEIGHED;
    if (text_is(name, "date"))
        return LOOK_TIMED;
    return is_built || text_among(name, "lua php") ||
                   (text_is(name, "cmake") && has_word(argv, "-P")) || text_after(name, "perl") ||
                   text_after(name, "python") || text_after(name, "ruby") ||
                   text_after(name, "tclsh")
               ? LOOK_MEASURED
               : LOOK_TESTED;
}

void notice_start(char **argv)
{
    const char *const program =
        (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    const char *const name = program_invocation_short_name;
    const bool is_passive = hook.line.flags & LINE_PASSIVE;
    struct stat status;
    const bool is_found = program && rawfile_stat(AT_FDCWD, program, &status, 0) == 0;
    const bool is_built = is_found && session_wrote(hook.session, &status);

    takes_files = has_word(argv, "am apply config hash-object remote");
    lists_untracked = has_word(argv, "ls-files") && has_word(argv, "-o -co -oc --others");
    is_meson = program && text_is(path_base(program), "meson");
    prints_text = has_word(argv, "-E");
    minds_folders = text_is(name, "mkdir") && !has_word(argv, "-p -pv -vp --parents");
    of_status = status_look(name, argv, is_built);
    walks_for_sizes =
        text_is(name, "du") || (text_is(name, "find") && has_word(argv, "-size -empty"));
    last_word = text_is(name, "find") ? "" : NULL;
    for (char **word = argv; *word && text_among(name, "cp ln mv install"); word++)
        last_word = *word;
    if (has_word(argv, "status diff diff-index diff-files grep stash -m --modified --broken"))
        of_index = LOOK_CHECKOUT;
    for (char **word = argv; *word; word++)
        of_index = text_after(*word, "--dirty") ? LOOK_CHECKOUT : of_index;
    /* What a compiler tells $(shell) may change when it is replaced. */
    scope = NOTES_ALL;
    if (is_found && !is_built && (!is_passive || (hook.line.flags & LINE_SHELL)) &&
        !text_after(path_base(program), "gmpp"))
        notice(LOOK_OPENED, AT_FDCWD, program);
    /* git opens whichever files it doubts, and in a sandbox it may doubt them all. */
    if (text_is(name, "git"))
        scope = NOTES_HISTORY;
    else if (is_passive && !(hook.line.flags & LINE_NOTED) && !makes_data(argv))
        scope = NOTES_NOTHING;
}

enum look notice_status_look(const char *path)
{
    /* A script asks after a source only to know that it is there. Meson would not then make it. */
    if (of_status == LOOK_MEASURED && language_of_file(path))
        return is_meson ? LOOK_DATED : LOOK_TESTED;
    return of_status;
}

void notice_missed(const char *path)
{
    if (hook.session && path && last_word && !text_is(path, last_word))
        notice(LOOK_TESTED, AT_FDCWD, path);
}

bool notice_walks_for_sizes(void)
{
    return walks_for_sizes;
}

/* Returns what git's look comes to, or 0 if nothing. */
static enum look look_of_git(enum look look, const char *path)
{
    const char *const name = path_base(path);
    const bool is_own = strstr(path, "/.git/");

    if (look == LOOK_OPENED ? takes_files && (!is_own || text_is(name, "config"))
                            : look == LOOK_LISTED && lists_untracked && !is_own)
        return look;
    if (look == LOOK_LISTED)
        return strstr(path, "/refs/tags") ? LOOK_REF : 0;
    if (look != LOOK_OPENED && look != LOOK_TESTED)
        return 0;
    if (strstr(path, "/refs/") && !strstr(path, "/logs/"))
        return LOOK_REF;
    if (look == LOOK_OPENED && text_is(name, "index"))
        return of_index;
    return look == LOOK_OPENED && text_among(name, "HEAD tables.list") ? look : 0;
}

static bool is_wanted(const char *path)
{
    if (path_below(hook.session->scratch, path) &&
        !(*hook.session->prefix && path_below(hook.session->prefix, path)))
        return false;
    for (size_t i = 0; i < COUNT_OF(kernel_folders); i++)
        if (path_below(kernel_folders[i], path))
            return session_holds(hook.session, path);
    return true;
}

/* A line may read one file again and again. A look that loses its slot is noted twice. */
static bool is_new(const char *letters, const char *path)
{
    const uint64_t hash = hash_text(hash_text(HASH_START + (uint64_t)hook.line.id, letters), path);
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
    const int folder_length = spell(folder, path, spelt);
    if (scope == NOTES_HISTORY)
        look = look_of_git(look, spelt);
    else if (look == LOOK_OPENED && hook.in_make)
        look = LOOK_INCLUDED;
    else if (look == LOOK_OPENED && text_among(program_invocation_short_name, "cmp diff"))
        look = LOOK_COMPARED;
    const int mark = hook.driver || (hook.line.flags & LINE_SHELL)   ? LOOK_DECIDES
                     : makes_links                                   ? LOOK_LINKS
                     : hook.line.flags & LINE_PASSIVE && prints_text ? LOOK_UNSEEN
                                                                     : 0;
    const char letters[] = {(char)look, (char)mark, '\0'};
    if (folder_length >= 0 && look && is_wanted(spelt) && is_new(letters, spelt)) {
        if (look == LOOK_MATCHED)
            spelt[folder_length] = '\0';
        journal_note(hook.session, ENTRY_LOOKED, hook.line.id, letters, spelt,
                     look == LOOK_MATCHED ? path : NULL);
    }
    errno = cause;
}

void notice_link(void)
{
    makes_links = true;
    notice(LOOK_FOLLOWED, AT_FDCWD, "/");
    makes_links = false;
}

void notice_asked(int folder, const char *path)
{
    char located[PATH_MAX];

    if (hook_locate(folder, path, false, located) && session_holds(hook.session, located))
        journal_note(hook.session, ENTRY_ASKED, hook.line.id, located, NULL, NULL);
}

void notice_in_the_way(int folder, const char *path, const struct stat *status)
{
    if (!session_wrote(hook.session, status) && (minds_folders || !S_ISDIR(status->st_mode)))
        notice_asked(folder, path);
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
    char real[PATH_MAX];
    const ssize_t length =
        readlinkat(AT_FDCWD, mirror_find(AT_FDCWD, path, real) ? real : path, target, room);

    if (length >= 0 || errno == ENOENT)
        notice(length >= 0 ? LOOK_FOLLOWED : LOOK_TESTED, AT_FDCWD, path);
    return length;
}

HOOK_EXPORT char *__realpath_chk(const char *path, char *resolved, size_t room)
{
    char *const result = HOOK_NEXT(__realpath_chk)(path, resolved, room);

    notice(result ? LOOK_FOLLOWED : LOOK_TESTED, AT_FDCWD, path);
    return result;
}

/* dlsym may give the oldest realpath, which cannot allocate its result. */
HOOK_EXPORT char *realpath(const char *restrict path, char *restrict resolved)
{
    return __realpath_chk(path, resolved, PATH_MAX);
}
