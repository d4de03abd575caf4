/* The child adopts its orphans and is told if the parent dies, so even kill -9 on gmpp leaves no
 * process behind. It leaves the parent's process group, so as to survive a kill of all that too.
 * The build goes back into the group, where the terminal's signals reach it. */
#include "run/worker.h"

#include "base/diag.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/tether.h"
#include "inject/shim/stamps.h"
#include "record/load.h"
#include "record/real.h"
#include "run/lender.h"
#include "run/sandbox/borrowed.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Before SIGKILL, an in-place make has this many pauses to delete half-written targets. */
enum { POLITE_ROUNDS = 30, PAUSE_MICROSECONDS = 10000, SIGNALLED = 128 };

static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
static volatile sig_atomic_t received, child, is_cut_short;
static const struct session *_Atomic spared;
static pid_t group;

/* These run in a signal handler, so they use no stream and no heap. glibc's getdents64, strtol and
 * usleep take no lock. */
/* NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c) */
static bool is_own_child(int processes, const char *name)
{
    char text[512] = "";
    const int folder = openat(processes, name, O_PATH | O_CLOEXEC);
    const int fd = openat(folder, "stat", O_RDONLY | O_CLOEXEC);
    const char *const after_name = read(fd, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;

    close(fd);
    close(folder);
    return after_name && strtol(after_name + strlen(") S "), NULL, 10) == getpid();
}

static void signal_children(int number)
{
    _Alignas(struct dirent64) char entries[1 << 13];
    const int processes = open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    for (ssize_t got; (got = getdents64(processes, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < got;) {
            const struct dirent64 *const entry = (const void *)(entries + at);
            const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
            if (pid > 0 && is_own_child(processes, entry->d_name))
                kill(pid, number);
            at += entry->d_reclen;
        }
    }
    close(processes);
}

void worker_reap(void)
{
    pid_t ended;

    for (int round = 0; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (ended > 0)
            continue;
        signal_children(round++ < POLITE_ROUNDS ? SIGTERM : SIGKILL);
        usleep(PAUSE_MICROSECONDS);
    }
}
/* NOLINTEND(bugprone-signal-handler,cert-sig30-c) */

static void stop_working(int number)
{
    worker_reap();
    _exit(SIGNALLED + number);
}

static void cut_short(int number)
{
    const struct session *const session = spared;

    (void)number;
    if (!session || session->forcing == 0)
        stop_working(SIGTERM);
    is_cut_short = true;
    signal_children(SIGTERM);
}

void worker_spare(const struct session *session)
{
    spared = session;
}

bool worker_is_cut_short(void)
{
    return is_cut_short;
}

static void pass_on(int number)
{
    const bool is_asked = !received && (number == SIGINT || number == SIGTERM);

    received = number;
    if (child > 0)
        kill(child, is_asked ? SIGUSR1 : SIGTERM);
}

static void handle_stops(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler}, old;

    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        if (sigaction(stops[i], NULL, &old) == 0 &&
            (old.sa_handler != SIG_IGN || stops[i] == SIGTERM))
            sigaction(stops[i], &action, NULL);
}

void worker_rejoin_group(void)
{
    setpgid(0, group);
}

void worker_claim(struct folder *folder, const struct request *request)
{
    const char *const error = folder_claim(folder, request->out, request->config);

    if (error)
        diag_fatal("%s", error);
    folder->reuse_from = request->lender ? path_resolve(request->lender) : NULL;
}

/* A run that is made aside is to be compared with the record that it repeats. */
static void offer_stamps(const struct folder *folder, const char *scratch)
{
    struct config repeated;

    if (load_config(folder->reuse_from, folder->config, &repeated))
        return;
    stamps_offer(scratch, &repeated);
    load_release(&repeated);
}

int worker_run(const struct folder *folder, int (*work)(const char *scratch, void *context),
               void *context)
{
    char *scratch;

    signal(SIGCHLD, SIG_DFL);
    handle_stops(pass_on);
    const char *const error = folder_begin(folder, &scratch);
    if (error)
        diag_fatal("%s", error);
    borrowed_prepare(scratch);
    if (folder->reuse_from)
        offer_stamps(folder, scratch);
    fflush(NULL);
    const pid_t lender = lender_start(folder, scratch);
    const pid_t pid = tether_fork(SIGTERM);
    if (pid == 0) {
        handle_stops(stop_working);
        signal(SIGUSR1, cut_short);
        group = getpgrp();
        setpgid(0, 0);
        prctl(PR_SET_CHILD_SUBREAPER, 1);
        tether_set(false);
        exit(received ? SIGNALLED + SIGTERM : work(scratch, context));
    }
    child = pid;
    if (pid > 0 && received)
        kill(pid, SIGTERM);
    const int status = pid < 0 ? STATUS_CANNOT_START : proc_wait(pid);
    child = 0;
    lender_stop(lender);
    if (pid < 0)
        diag_warn("cannot start a process:");
    else if (status > SIGNALLED)
        diag_warn("stopped; any earlier results are as they were");
    borrowed_return(scratch);
    folder_end(folder);
    real_trim(folder);
    handle_stops(SIG_DFL);
    if (received)
        raise(received);
    return status;
}
