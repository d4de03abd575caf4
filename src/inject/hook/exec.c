/* The calls that start a program: exec, posix_spawn, system and popen. */
#include "inject/hook/route.h"

#include "base/env.h"
#include "base/text.h"
#include "inject/hook/lineage.h"
#include "inject/hook/notice.h"

#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct launch {
    const char *file;
    bool search;
    char *const *argv;
    char *const *env;
    bool spawns; /* with the three below, and its result is an error number */
    pid_t *pid;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
};

/* make has asked that the next program that it spawns write to a pipe. */
static bool next_is_captured;

static int pass_on(const struct launch *launch)
{
    if (launch->spawns)
        return (launch->search ? HOOK_NEXT(posix_spawnp) : HOOK_NEXT(posix_spawn))(
            launch->pid, launch->file, launch->actions, launch->attributes, launch->argv,
            launch->env);
    return (launch->search ? HOOK_NEXT(execvpe) : HOOK_NEXT(execve))(launch->file, launch->argv,
                                                                     launch->env);
}

static bool is_other_pipe(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode) && status.st_ino != hook.output;
}

/* Writes LD_PRELOAD with this library or without, keeping any others. False if none is left. */
static bool format_preload(char *setting, const char *old, bool preloads)
{
    const char *const own = hook.session->hook, *const at = strstr(old, own);
    char *const value = stpcpy(setting, "LD_PRELOAD=");
    char *end = stpcpy(value, preloads ? own : "");
    const char *const after = at ? at + strlen(own) : old;

    if (at && at > old)
        end = mempcpy(stpcpy(end, ":"), old, (size_t)(at - old));
    stpcpy(stpcpy(end, *after && !at ? ":" : ""), after);
    return value[strspn(value, ": ")] != '\0';
}

static bool is_replaced(const char *setting)
{
    return text_after(setting, "LD_PRELOAD=") || text_after(setting, SESSION_VARIABLE "=") ||
           text_after(setting, LINE_VARIABLE "=") || text_after(setting, TARGET_VARIABLE "=");
}

static int start(struct launch launch)
{
    char line[LINE_BYTES], program[sizeof PROGRAM_VARIABLE + PATH_MAX];
    struct route route;
    size_t count = 0;

    if (!hook.session || !launch.argv || !*launch.argv)
        return pass_on(&launch);
    const bool is_captured =
        hook.in_make && (launch.spawns ? next_is_captured : is_other_pipe(STDOUT_FILENO));
    const struct route_request request = {
        launch.file, launch.search, launch.argv, launch.env, launch.spawns || lineage_is_child(),
        is_captured};
    next_is_captured = false;
    route_choose(&route, &request);
    while (launch.env && launch.env[count])
        count++;
    const char *const old = env_get(launch.env, "LD_PRELOAD");
    char *const preload = alloca((old ? strlen(old) : 0) + SESSION_PATH + 16);
    char **const env = alloca((count + 5) * sizeof *env), **end = env;

    for (size_t i = 0; i < count; i++)
        if (!is_replaced(launch.env[i]))
            *end++ = launch.env[i];
    if (format_preload(preload, old ? old : "", route.preloads))
        *end++ = preload;
    line_format(&route.line, *end++ = line);
    *end++ = hook.session_setting;
    if (route.to_shim) {
        snprintf(*end++ = program, sizeof program, PROGRAM_VARIABLE "=%s", route.program);
        launch.file = hook.session->shim;
    }
    *end = NULL;
    launch.env = env;
    if (!launch.spawns)
        lineage_expect(getpid(), route.line.id);
    const int result = pass_on(&launch);
    /* A program notes itself as it starts. One that cannot may do so after an edit. */
    if (result != 0 && strchr(route.program, '/') &&
        (*route.program != '/' || session_holds(hook.session, route.program)))
        notice(LOOK_TESTED, AT_FDCWD, route.program);
    if (result == 0 && launch.pid)
        lineage_expect(*launch.pid, route.line.id);
    else if (launch.spawns && result != 0 && hook.driver)
        journal_note(hook.session, ENTRY_BROKE, route.line.id, NULL, NULL, NULL);
    return result;
}

static int start_listed(const char *file, bool search, bool has_env, const char *first,
                        va_list rest)
{
    size_t count = 1;
    va_list again;

    va_copy(again, rest);
    for (const char *word = first; word; word = va_arg(again, const char *))
        count++;
    va_end(again);
    char **const argv = alloca(count * sizeof *argv);
    for (size_t i = 0; i < count; i++)
        argv[i] = i == 0 ? (char *)first : va_arg(rest, char *);
    char *const *const env = has_env ? va_arg(rest, char *const *) : environ;
    return start((struct launch){.file = file, .search = search, .argv = argv, .env = env});
}

#define LISTED(name, search, has_env)                                                              \
    HOOK_EXPORT int name(const char *file, const char *first, ...)                                 \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        const int result = start_listed(file, search, has_env, first, rest);                       \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }
LISTED(execl, false, false)
LISTED(execlp, true, false)
LISTED(execle, false, true)

HOOK_EXPORT int execve(const char *file, char *const argv[], char *const env[])
{
    return start((struct launch){.file = file, .argv = argv, .env = env});
}

HOOK_EXPORT int execvpe(const char *file, char *const argv[], char *const env[])
{
    return start((struct launch){.file = file, .search = true, .argv = argv, .env = env});
}

HOOK_EXPORT int execv(const char *file, char *const argv[])
{
    return execve(file, argv, environ);
}

HOOK_EXPORT int execvp(const char *file, char *const argv[])
{
    return execvpe(file, argv, environ);
}

#define SPAWN(name, search)                                                                        \
    HOOK_EXPORT int name(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,  \
                         const posix_spawnattr_t *attributes, char *const argv[],                  \
                         char *const env[])                                                        \
    {                                                                                              \
        return start((struct launch){file, search, argv, env, true, pid, actions, attributes});    \
    }
SPAWN(posix_spawn, false) // NOLINT(readability-non-const-parameter)
SPAWN(posix_spawnp, true) // NOLINT(readability-non-const-parameter)

HOOK_EXPORT int posix_spawn_file_actions_adddup2(posix_spawn_file_actions_t *actions, int fd,
                                                 int to)
{
    next_is_captured |= hook.in_make && to == STDOUT_FILENO && is_other_pipe(fd);
    return HOOK_NEXT(posix_spawn_file_actions_adddup2)(actions, fd, to);
}

/* system and popen start their shell with no call that we see, and give it our own environment.
 * The program may have cleared that, so what the shell needs is put back. */
static void prepare_for_shell(void)
{
    char setting[LINE_BYTES];
    struct line line = hook.line;

    if (!hook.session)
        return;
    const char *const old = getenv("LD_PRELOAD");
    char *const preload = alloca((old ? strlen(old) : 0) + SESSION_PATH + 16);
    format_preload(preload, old ? old : "", true);
    lineage_lose(&line, program_invocation_short_name);
    line_format(&line, setting);
    setenv("LD_PRELOAD", strchr(preload, '=') + 1, 1);
    setenv(SESSION_VARIABLE, strchr(hook.session_setting, '=') + 1, 1);
    setenv(LINE_VARIABLE, strchr(setting, '=') + 1, 1);
}

HOOK_EXPORT int system(const char *command)
{
    prepare_for_shell();
    return HOOK_NEXT(system)(command);
}

HOOK_EXPORT FILE *popen(const char *command, const char *mode)
{
    prepare_for_shell();
    return HOOK_NEXT(popen)(command, mode);
}
