/* The programs share a process group, whose leader does nothing but wait for gmpp's end. */
#include "base/tether.h"

#include "base/fs.h"
#include "base/mem.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Before SIGKILL, a compiler has this many pauses to delete its temporary files. */
enum { POLITE_ROUNDS = 30, PAUSE_MICROSECONDS = 10000, MOST_INHERITED_FDS = 256 };
/* Further children are still stopped when we end, but are not waited for. */
enum { MOST_OUTLASTED = 256 };

static bool is_wanted;
static pid_t owner, leader;
static char *doomed; /* a folder's name, shared with the leader */
static volatile sig_atomic_t outlasted[MOST_OUTLASTED], outlasted_count;

void tether_set(bool is_on)
{
    is_wanted = is_on;
}

pid_t tether_fork(int signal_number)
{
    const pid_t parent = getpid();

    fflush(NULL);
    const pid_t pid = fork();
    if (pid == 0 && prctl(PR_SET_PDEATHSIG, signal_number) == 0 && getppid() != parent)
        raise(signal_number);
    return pid;
}

static _Noreturn void lead(const sigset_t *end, pid_t outer_group)
{
    const pid_t group = getpid();
    int number;

    for (int fd = 0; fd < MOST_INHERITED_FDS; fd++) /* they may hold a lock, or a pipe's end */
        close(fd);
    sigwait(end, &number);
    kill(-group, SIGTERM);
    setpgid(0, outer_group);
    for (int round = 0; round < POLITE_ROUNDS && kill(-group, 0) == 0; round++)
        usleep(PAUSE_MICROSECONDS);
    kill(-group, SIGKILL);
    if (*doomed)
        fs_remove_tree(doomed);
    _exit(0);
}

static void dismiss(void)
{
    if (leader > 0 && getpid() == owner && kill(leader, SIGTERM) == 0)
        waitpid(leader, NULL, 0);
}

pid_t tether_group(void)
{
    if (is_wanted && leader <= 0) {
        const pid_t outer_group = getpgrp();
        sigset_t end, before;
        sigemptyset(&end);
        sigaddset(&end, SIGTERM);
        sigprocmask(SIG_BLOCK, &end, &before);
        owner = getpid();
        doomed = mem_share(PATH_MAX);
        if ((leader = tether_fork(SIGTERM)) == 0)
            lead(&end, outer_group);
        sigprocmask(SIG_SETMASK, &before, NULL);
        if (leader > 0 && setpgid(leader, leader) == 0)
            atexit(dismiss);
    }
    return is_wanted && leader > 0 ? leader : 0;
}

/* Not so for one that has been waited for, nor for those of the process that forked this one. */
static bool is_child(pid_t pid)
{
    siginfo_t info;
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static void end_last(int number)
{
    for (int i = 0; i < outlasted_count; i++)
        if (is_child(outlasted[i]))
            kill(outlasted[i], SIGTERM);
    for (int i = 0; i < outlasted_count; i++)
        waitpid(outlasted[i], NULL, 0);
    signal(SIGCHLD, SIG_IGN); /* or the leader would wait for our zombies */
    dismiss();
    signal(number, SIG_DFL);
    raise(number);
}

/* A second Ctrl-C does not wait. A second SIGTERM does, since a child may get both its parent's and
 * its group's. */
static void catch_stops(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        const int flags = stops[i] == SIGTERM ? 0 : (int)SA_RESETHAND | SA_NODEFER;
        struct sigaction old;
        if (sigaction(stops[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(stops[i], &(struct sigaction){.sa_handler = end_last, .sa_flags = flags},
                      NULL);
    }
}

void tether_outlast(pid_t pid)
{
    int place = 0;

    while (place < outlasted_count && is_child(outlasted[place]))
        place++;
    if (!is_wanted || pid < 0 || place == MOST_OUTLASTED)
        return;
    outlasted[place] = pid;
    outlasted_count += place == outlasted_count;
    catch_stops();
}

void tether_remove_at_end(const char *folder)
{
    if (tether_group() == 0)
        return;
    snprintf(doomed, PATH_MAX, "%s", folder);
    catch_stops();
}
