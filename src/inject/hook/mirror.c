#include "inject/hook/mirror.h"

#include "base/path.h"
#include "base/text.h"
#include "inject/hook/hook.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The folder that a walk last entered by such a link, and the link's own folder. */
static struct stat entered;
static char above[PATH_MAX];

/* rm need only remove the link, which spares a copy of all that it would empty. */
static bool is_mirrored(void)
{
    return hook.session && *hook.session->prefix && !text_is(program_invocation_short_name, "rm");
}

bool mirror_find(int folder, const char *path, char *real)
{
    const int cause = errno;
    char located[PATH_MAX];
    const long length =
        is_mirrored() ? syscall(SYS_readlinkat, folder, path, real, (size_t)PATH_MAX - 1) : 0;

    real[length > 0 ? length : 0] = '\0';
    /* A walk that reached the copy again would go on to every other folder. */
    const bool is_found = *real == '/' && !path_below(real, hook.session->scratch) &&
                          hook_locate(folder, path, false, located) &&
                          path_below(hook.session->prefix, located) &&
                          text_is(located + strlen(hook.session->prefix), real);
    errno = cause;
    return is_found;
}

__attribute__((noinline)) static int open_in_copy(int folder, const char *path, int flags,
                                                  unsigned mode)
{
    char real[PATH_MAX];
    struct stat here;

    if (*above && text_is(path, "..") && fstat(folder, &here) == 0 &&
        here.st_ino == entered.st_ino && here.st_dev == entered.st_dev)
        return HOOK_NEXT(openat)(AT_FDCWD, above, flags, mode);
    if (!mirror_find(folder, path, real))
        return HOOK_NEXT(openat)(folder, path, flags, mode);
    const int fd = HOOK_NEXT(openat)(AT_FDCWD, real, flags, mode);
    if (fd >= 0 && (flags & O_DIRECTORY) && fstat(fd, &entered) == 0)
        snprintf(above, sizeof above, "%s%.*s", hook.session->prefix, (int)(path_base(real) - real),
                 real);
    return fd;
}

int mirror_open(int folder, const char *path, int flags, unsigned mode)
{
    return is_mirrored() && (flags & (O_NOFOLLOW | O_DIRECTORY))
               ? open_in_copy(folder, path, flags, mode)
               : HOOK_NEXT(openat)(folder, path, flags, mode);
}

/* A reader that is not told an entry's type asks for its status. */
HOOK_EXPORT struct dirent *readdir(DIR *stream)
{
    struct dirent *const entry = HOOK_NEXT(readdir)(stream);

    if (entry && entry->d_type == DT_LNK && is_mirrored())
        entry->d_type = DT_UNKNOWN;
    return entry;
}

HOOK_EXPORT struct dirent64 *readdir64(DIR *stream)
{
    return (struct dirent64 *)readdir(stream);
}
