/* The programs share a process group, whose leader does nothing but wait for gmpp's end. */
#include "base/tether.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Before SIGKILL, a compiler has this many pauses to delete its temporary files. */
enum { POLITE_ROUNDS = 30, PAUSE_MICROSECONDS = 10000, MOST_INHERITED_FDS = 256 };

static bool is_wanted;
static pid_t owner, leader;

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
    _exit(0);
}

static void dismiss(void)
{
    if (getpid() == owner && kill(leader, SIGTERM) == 0)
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
        if ((leader = tether_fork(SIGTERM)) == 0)
            lead(&end, outer_group);
        sigprocmask(SIG_SETMASK, &before, NULL);
        if (leader > 0 && setpgid(leader, leader) == 0)
            atexit(dismiss);
    }
    return is_wanted && leader > 0 ? leader : 0;
}
