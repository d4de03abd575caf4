#include "base/proc.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/tether.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t awaited;
static void (*_Atomic interruption)(void);

pid_t proc_start(const struct proc *proc)
{
    const int streams[] = {proc->in, proc->out, proc->err};
    const pid_t group = proc->is_foreground ? 0 : tether_group();
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    pid_t pid;

    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, group ? POSIX_SPAWN_SETPGROUP : 0);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < 3; fd++)
        if (streams[fd] > 0)
            posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    if (proc->directory)
        posix_spawn_file_actions_addchdir_np(&actions, proc->directory);
    const int cause = posix_spawnp(&pid, proc->program ? proc->program : proc->argv[0], &actions,
                                   &attributes, proc->argv, proc->env ? proc->env : environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    errno = cause;
    return cause ? -1 : pid;
}

void proc_interrupt(void (*finish)(void))
{
    interruption = finish;
    if (awaited > 0)
        kill(awaited, SIGTERM);
}

int proc_wait(pid_t pid)
{
    int status;

    awaited = pid;
    if (interruption)
        kill(pid, SIGTERM);
    while (waitpid(pid, &status, 0) < 0)
        if (errno != EINTR)
            diag_fatal("cannot wait for a process:");
    awaited = 0;
    if (interruption)
        interruption();
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int proc_run(const struct proc *proc)
{
    const pid_t pid = proc_start(proc);
    return pid < 0 ? PROC_NOT_STARTED : proc_wait(pid);
}

pid_t proc_meanwhile(bool (*work)(const char *path), const char *path)
{
    const pid_t pid = tether_fork(SIGKILL);
    const int cause = pid > 0 || work(path) ? 0 : errno;

    if (pid == 0)
        _exit(cause);
    return pid > 0 ? pid : -cause;
}

bool proc_join(pid_t work)
{
    const int status = work > 0 ? proc_wait(work) : -work;

    errno = status;
    return status == 0;
}

int proc_open_sink(void)
{
    const int fd = memfd_create("output", MFD_CLOEXEC);
    if (fd < 0)
        diag_fatal("cannot hold a program's output:");
    return fd;
}

void proc_drain_sink(int fd, struct buf *into)
{
    if (lseek(fd, 0, SEEK_SET) != 0 || !buf_read_fd(into, fd))
        diag_fatal("cannot read a program's output:");
    close(fd);
}

int proc_capture(const struct proc *proc, struct buf *out, struct buf *err)
{
    struct proc captured = *proc;

    if (out)
        captured.out = proc_open_sink();
    if (err)
        captured.err = proc_open_sink();
    const int status = proc_run(&captured);
    const int cause = errno;
    if (out)
        proc_drain_sink(captured.out, out);
    if (err)
        proc_drain_sink(captured.err, err);
    errno = cause;
    return status;
}

char *proc_find(const char *name, const char *search_path)
{
    struct strvec folders = {0};
    char *found = NULL;

    if (strchr(name, '/'))
        return access(name, X_OK) == 0 ? mem_strdup(name) : NULL;
    strvec_split(&folders, search_path ? search_path : "/usr/bin:/bin", ":");
    for (size_t i = 0; i < folders.count && !found; i++) {
        char *const candidate = path_join(folders.items[i], name);
        if (access(candidate, X_OK) == 0 && !fs_is_folder(candidate))
            found = candidate;
        else
            free(candidate);
    }
    strvec_free(&folders);
    return found;
}

unsigned proc_processors(void)
{
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (unsigned)CPU_COUNT(&set) : 1;
}
