#include "inject/hook/lineage.h"

#include "base/path.h"
#include "inject/hook/hook.h"
#include "inject/hook/notice.h"
#include "inject/wire/rawfile.h"
#include "inject/wire/trail.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNNING_SLOTS = 1 << 14 };

static pid_t own_pid;
static int64_t own_role; /* for struct trail's by */
/* A driver's lines, by their first processes' ids. Its children may write here before exec. */
static int64_t *running;

void lineage_start(char **argv)
{
    own_pid = getpid();
    if (hook.driver) {
        void *const map = mmap(NULL, RUNNING_SLOTS * sizeof *running, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        running = map == MAP_FAILED ? NULL : map;
        own_role = TRAIL_BY_DRIVER;
    } else if (trail_is_shell(*argv)) {
        own_role = trail_note(hook.session, ENTRY_SHELL, hook.line.id,
                              &(struct trail){.starter = "", .argv = argv});
    }
}

bool lineage_is_child(void)
{
    return getpid() != own_pid;
}

void lineage_add(struct line *line, char *const *argv)
{
    const char *const starter = hook.driver ? line->target : program_invocation_short_name;
    const struct trail trail = {hook.line.command, own_role, starter, argv};

    line->command = trail_note(hook.session, ENTRY_COMMAND, line->id, &trail);
}

void lineage_lose(struct line *line, const char *program)
{
    const struct trail trail = {line->command, TRAIL_BY_PROGRAM, program, (char *const[]){NULL}};
    line->command = trail_note(hook.session, ENTRY_COMMAND, line->id, &trail);
}

void lineage_expect(pid_t pid, int64_t line)
{
    if (running)
        running[pid % RUNNING_SLOTS] = line;
}

void lineage_missed(int folder, const char *path)
{
    char whole[PATH_MAX] = "";
    const int cause = errno;

    /* make misses every target, and $(shell) cannot fail. */
    if (!hook.session || hook.driver || (hook.line.flags & LINE_SHELL) || cause != ENOENT ||
        folder != AT_FDCWD || (*path != '/' && !getcwd(whole, sizeof whole)) ||
        (*path == '/' && !session_discards(hook.session, path)))
        return;
    const size_t used = strlen(whole);
    snprintf(whole + used, sizeof whole - used, "/%s", path);
    journal_note(hook.session, ENTRY_MISSED, hook.line.id, whole, NULL, NULL);
    errno = cause;
}

void lineage_creates(int folder, const char *path)
{
    char parent[PATH_MAX];
    struct stat status;
    const int cause = errno;

    snprintf(parent, sizeof parent, "%.*s", (int)(path_base(path) - path), path);
    if (*parent && rawfile_stat(folder, parent, &status, 0) != 0)
        lineage_missed(folder, parent);
    errno = cause;
}

HOOK_EXPORT int chdir(const char *path)
{
    notice(LOOK_FOLLOWED, AT_FDCWD, path);
    const int result = HOOK_NEXT(chdir)(path);
    if (result != 0) {
        notice(LOOK_TESTED, AT_FDCWD, path);
        lineage_missed(AT_FDCWD, path);
    }
    return result;
}

HOOK_EXPORT pid_t waitpid(pid_t which, int *status, int options)
{
    const pid_t pid = HOOK_NEXT(waitpid)(which, status, options);

    if (running && pid > 0 && status && running[pid % RUNNING_SLOTS])
        journal_note(hook.session, *status ? ENTRY_BROKE : ENTRY_ENDED,
                     running[pid % RUNNING_SLOTS], NULL, NULL, NULL);
    return pid;
}

HOOK_EXPORT pid_t wait(int *status)
{
    return waitpid(-1, status, 0);
}
