/* The library that is preloaded into every program of a build. It replaces five families of C
 * library calls: exec.c sends compilers and their kin to the shim, open.c has placeholders made
 * real before anyone reads them, stat.c changes what make believes about old files, notice.c sees
 * which folders are listed and which links are followed, and change.c names refused writes.
 *
 * It may run between vfork and exec, or in a signal handler, so it keeps to the stack. */
#ifndef HOOK_HOOK_H
#define HOOK_HOOK_H

#include "inject/hook/driver.h"
#include "inject/hook/heed.h"
#include "inject/wire/journal.h"
#include "inject/wire/line.h"

#include <dlfcn.h>

#define HOOK_EXPORT __attribute__((visibility("default")))

/* The definition of a function that this library's own hides. */
#define HOOK_NEXT(name)                                                                            \
    __extension__({                                                                                \
        static void *next;                                                                         \
        (__typeof__(&(name)))(next ? next : (next = dlsym(RTLD_NEXT, #name)));                     \
    })

struct hook {
    struct session *session; /* NULL outside a run, when every call is passed on */
    struct line line;
    const struct driver *driver; /* NULL unless this process is one */
    bool in_make;
    enum heed heed;
    bool touches;    /* it opens files only to change their times */
    uint64_t output; /* the inode of make's own stdout */
    char session_setting[sizeof SESSION_VARIABLE + SESSION_PATH];
};

extern struct hook hook;

/* realpath, as programs built with _FORTIFY_SOURCE call it. */
char *__realpath_chk(const char *path, char *resolved, size_t room);

/* Writes PATH_MAX bytes at most: the absolute name of path from the folder with that descriptor,
 * with its folders resolved, and with follow its last part too. False if there is no such folder.
 */
bool hook_locate(int folder, const char *path, bool follow, char *located);

#endif
