#include "run/launch.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/journal/fill.h"
#include "inject/wire/line.h"
#include "run/makeflags.h"
#include "run/sandbox/confine.h"
#include "run/sandbox/copy.h"
#include "run/setup.h"
#include "run/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 100 };

static void prepend(struct strvec *env, const char *name, const char *item)
{
    const char *const old = getenv(name);
    env_set(env, name, mem_format("%s%s%s", item, old ? ":" : "", old ? old : ""));
}

static void prepare_env(const struct request *request, const struct session *session,
                        const struct builder *builder, const char *folder, struct strvec *env)
{
    const char *const shown = getenv("PWD");

    strvec_add_all(env, environ);
    for (size_t i = 0; i < builder->settings.count; i++) {
        const char *const setting = builder->settings.items[i], *const equals =
                                                                    strchr(setting, '=');
        env_set(env, mem_strndup(setting, (size_t)(equals - setting)), equals + 1);
    }
    if (!shown || !text_is(path_resolve(shown), folder))
        env_set(env, "PWD", folder);
    env_set(env, "MAKEFLAGS", makeflags_for_build(getenv("MAKEFLAGS"), request->jobs.flags));
    env_set(env, "MFLAGS", NULL);
    env_set(env, "MAKELEVEL", NULL);
    env_set(env, "MAKE_RESTARTS", NULL);
    env_set(env, LINE_VARIABLE, NULL);
    env_set(env, SESSION_VARIABLE, path_join(session->scratch, "session"));
    env_set(env, "TMPDIR", session->temporary);
    env_set(env, "CCACHE_DISABLE", "1");
    if (*session->prefix)
        copy_redirect(session, env);
    prepend(env, "LD_PRELOAD", session->hook);
    /* A host tool built with ASan would refuse to start after another preloaded library. */
    prepend(env, "ASAN_OPTIONS", "verify_asan_link_order=0");
}

struct output {
    int pipe, log;
    bool echoes;
};

/* Passes on what is there to read. False once the pipe is closed. */
static bool drain(const struct output *output)
{
    char bytes[1 << 14];
    ssize_t got;

    while ((got = read(output->pipe, bytes, sizeof bytes)) > 0) {
        if (!fs_write_all(output->log, bytes, (size_t)got)) {
            diag_warn("cannot write make.log:");
            worker_reap();
            exit(STATUS_FAILED);
        }
        if (output->echoes)
            fs_write_all(STDERR_FILENO, bytes, (size_t)got);
    }
    return got < 0;
}

/* A process that the build leaves behind may hold the pipe, so its end is not waited for. */
static int follow(pid_t build, struct history *history, const struct output *output)
{
    const struct session *const session = history->session;
    const bool shows_progress = !output->echoes && isatty(STDERR_FILENO);
    unsigned shown = 0;
    int status = 0;

    for (bool is_open = true; waitpid(build, &status, is_open ? WNOHANG : 0) != build;) {
        poll(&(struct pollfd){.fd = output->pipe, .events = POLLIN}, 1, TICK_MILLISECONDS);
        is_open = drain(output);
        history_follow(history);
        if (shows_progress && shown != session->units) {
            shown = session->units;
            fprintf(stderr, "\rgmpp: %u unit%s so far\033[K", shown, text_plural(shown));
        }
    }
    worker_reap();
    drain(output);
    if (shown > 0)
        fputs("\r\033[K", stderr);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* There is no way out of confinement, so it takes a process of its own. */
static pid_t start_confined(const struct session *session, const struct proc *proc)
{
    fflush(NULL);
    const pid_t pid = fork();
    if (pid != 0)
        return pid;
    worker_rejoin_group();
    const bool is_ready = session->in_place || confine_self(session);
    const int status = is_ready ? proc_run(proc) : PROC_NOT_STARTED;
    if (status == PROC_NOT_STARTED)
        dprintf(proc->err, "cannot %s %s: %s\n", is_ready ? "run" : "confine", proc->program,
                strerror(errno));
    _exit(status == PROC_NOT_STARTED ? STATUS_CANNOT_START : status);
}

static int launch(const struct request *request, struct history *history,
                  const struct builder *builder, const char *folder, const char *log_path,
                  bool echoes)
{
    struct session *const session = history->session;
    struct strvec env = {0};
    int ends[2];

    const int log = open(log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (log < 0 || pipe2(ends, O_CLOEXEC) != 0 || fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0)
        diag_fatal("cannot write make.log:");
    FILL_FIELD(session->builder, builder->name);
    session->tokens = request->jobs.tokens;
    session->tokens_inode = line_inode(request->jobs.tokens);
    prepare_env(request, session, builder, folder, &env);
    const struct proc proc = {
        .argv = builder->argv.items,
        .program = builder->program,
        .directory = folder,
        .env = env.items,
        .in = open("/dev/null", O_RDONLY | O_CLOEXEC),
        .out = ends[1],
        .err = ends[1],
    };
    const pid_t build = start_confined(session, &proc);
    if (build < 0)
        diag_fatal("cannot run %s:", builder->program);
    close(ends[1]);
    const int status = follow(build, history, &(struct output){ends[0], log, echoes});
    close(ends[0]);
    close(proc.in);
    close(log);
    history_update(history);
    return status;
}

int launch_build(const struct request *request, struct history *history,
                 const struct builder *builder, const char *folder)
{
    return launch(request, history, builder, folder, path_join(history->session->stage, "make.log"),
                  request->verbose);
}

void launch_aside(const struct request *request, struct history *history,
                  const struct builder *builder, const char *folder)
{
    launch(request, history, builder, folder, "/dev/null", false);
}
