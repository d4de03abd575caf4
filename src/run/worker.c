/* The child adopts its orphans and is told if the parent dies, so even kill -9 on gmpp leaves no
 * process behind. It leaves the parent's process group, so as to survive a kill of all that too.
 * If there is a terminal, the build goes back into the group, where its signals reach it. */
#include "run/worker.h"

#include "base/diag.h"
#include "base/fs.h"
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
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Before SIGKILL, an in-place make has this many pauses to delete half-written targets. */
enum { POLITE_ROUNDS = 30, PAUSE_MICROSECONDS = 10000, SIGNALLED = 128 };

static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
static volatile sig_atomic_t received, child, is_cut_short;
static const struct session *_Atomic spared;
static pid_t group;

struct worker {
    pid_t pid;
    int socket;
};

static struct worker held;
static int to_parent;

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

/* With no terminal, the group may have no shell to look after it. A guest's end would then make the
 * kernel hang up on all of it, if any member were stopped. */
void worker_rejoin_group(void)
{
    const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);

    setpgid(0, terminal >= 0 ? group : 0);
    close(terminal);
    close(to_parent); /* whose closing tells of the child's end */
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

static void dismiss_held(void)
{
    if (held.pid > 0 && kill(held.pid, SIGKILL) == 0) {
        proc_wait(held.pid);
        close(held.socket);
    }
    held.pid = 0;
}

/* Returns the result of a child, once it has ended or is held. */
static int await(struct worker worker)
{
    int status;

    child = worker.pid;
    if (received)
        kill(worker.pid, SIGTERM);
    if (TEMP_FAILURE_RETRY(read(worker.socket, &status, sizeof status)) == sizeof status) {
        dismiss_held();
        held = worker;
    } else {
        close(worker.socket);
        status = proc_wait(worker.pid);
    }
    child = 0;
    if (status > SIGNALLED)
        diag_warn("stopped; any earlier results are as they were");
    return status;
}

static int clean_up(const struct folder *folder, int status)
{
    folder_end(folder);
    if (received || status < WORKER_AGAIN || status >= SIGNALLED) {
        dismiss_held();
        fs_remove_tree(folder_attempts(folder));
        real_trim(folder);
    }
    handle_stops(SIG_DFL);
    if (received)
        raise(received);
    return status;
}

int worker_run(const struct folder *folder, int (*work)(const char *scratch, void *context),
               void *context)
{
    char *scratch;
    int ends[2];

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
    const pid_t pid =
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? tether_fork(SIGTERM) : -1;
    int status = STATUS_CANNOT_START;
    if (pid == 0) {
        handle_stops(stop_working);
        signal(SIGUSR1, cut_short);
        group = getpgrp();
        setpgid(0, 0);
        prctl(PR_SET_CHILD_SUBREAPER, 1);
        tether_set(false);
        close(ends[0]);
        to_parent = ends[1];
        exit(received ? SIGNALLED + SIGTERM : work(scratch, context));
    } else if (pid < 0) {
        diag_warn("cannot start a process:");
    } else {
        close(ends[1]);
        status = await((struct worker){pid, ends[0]});
    }
    lender_stop(lender);
    borrowed_return(scratch);
    return clean_up(folder, status);
}

unsigned worker_hold(int result)
{
    unsigned number;

    if (!fs_write_all(to_parent, &result, sizeof result) ||
        TEMP_FAILURE_RETRY(read(to_parent, &number, sizeof number)) != sizeof number)
        exit(result);
    return number;
}

int worker_resume(const struct folder *folder, unsigned number)
{
    const struct worker worker = held;

    held.pid = 0;
    handle_stops(pass_on);
    send(worker.socket, &number, sizeof number, MSG_NOSIGNAL);
    return clean_up(folder, await(worker));
}
