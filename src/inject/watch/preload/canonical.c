/* GCC calls realpath on every place where it looks for a system header, and the C library answers
 * with a readlink for each part of the name. That is over half of its system calls. So in the
 * compiler proper, which is brief and has one thread, each folder is resolved once. */
#include "base/hash.h"
#include "base/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct folder {
    char *name, *resolved; /* the name ends in a slash */
    int cause;             /* why it could not be resolved */
};

char *__realpath_chk(const char *name, char *resolved, size_t room);

/* dlsym may give the oldest realpath, which cannot allocate its result. */
static char *resolve(const char *name, char *resolved)
{
    static void *next;

    next = next ? next : dlsym(RTLD_NEXT, "__realpath_chk");
    return (__extension__(__typeof__(&__realpath_chk)) next)(name, resolved, PATH_MAX);
}

static const struct folder *find_folder(const char *name, size_t length)
{
    static struct folder folders[256];
    struct folder *const folder = &folders[hash_bytes(HASH_START, name, length) >> 56];

    if (!folder->name || strncmp(folder->name, name, length) != 0 || folder->name[length]) {
        free(folder->name);
        free(folder->resolved);
        folder->name = strndup(name, length);
        folder->resolved = folder->name ? resolve(folder->name, NULL) : NULL;
        folder->cause = errno;
    }
    return folder;
}

__attribute__((visibility("default"))) char *__realpath_chk(const char *name, char *resolved,
                                                            size_t room)
{
    const char *const slash = name ? strrchr(name, '/') : NULL;
    char path[PATH_MAX], target;

    (void)room;
    if (!slash || !slash[1] || slash[1] == '.' ||
        !text_among(program_invocation_short_name, "cc1 cc1plus"))
        return resolve(name, resolved);
    const struct folder *const folder = find_folder(name, (size_t)(slash + 1 - name));
    if (!folder->resolved) {
        errno = folder->cause;
        return NULL;
    }
    if (strlen(folder->resolved) + strlen(slash) >= PATH_MAX)
        return resolve(name, resolved);
    stpcpy(stpcpy(path, folder->resolved[1] ? folder->resolved : ""), slash);
    if (readlinkat(AT_FDCWD, path, &target, 1) >= 0)
        return resolve(name, resolved);
    if (errno != EINVAL)
        return NULL;
    return resolved ? memcpy(resolved, path, strlen(path) + 1) : strdup(path);
}

__attribute__((visibility("default"))) char *realpath(const char *restrict name,
                                                      char *restrict resolved)
{
    return __realpath_chk(name, resolved, PATH_MAX);
}
