#include "inject/shim/shim.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/wire/look.h"
#include "inject/wire/rawfile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

void shim_note(const struct shim *shim, enum entry_kind kind, const char *text)
{
    journal_note(shim->session, kind, shim->line.id, text, NULL, NULL);
}

void shim_note_compile(const struct shim *shim, const char *source, const char *reason)
{
    const char *const reader = shim->line.flags & LINE_SHELL ? "$(shell)" : shim->line.target;

    journal_note(shim->session, ENTRY_COMPILED, shim->line.id, source, reason ? reason : shim->need,
                 reason    ? NULL
                 : *reader ? reader
                           : "the build");
}

void shim_note_input(struct session *session, int64_t line, const char *path)
{
    char *const located = path_locate(path);

    journal_note(session, ENTRY_LOOKED, line, (const char[]){LOOK_OPENED, LOOK_DECIDES, '\0'},
                 located, NULL);
    free(located);
}

bool shim_may_write(const struct shim *shim, const char *path)
{
    char *const resolved = path_resolve(path);
    const bool may = !shim->session->in_place && !text_is(path, "-") &&
                     session_discards(shim->session, resolved) && !fs_is_folder(path);

    free(resolved);
    return may;
}

void shim_note_output(const struct shim *shim, const char *output)
{
    const struct session *const session = shim->session;

    if (!fs_exists(path_parent(output))) /* another rule may be about to make it */
        shim_note(shim, ENTRY_MISSED, path_parent(output));
    if (!session->in_place && !shim->profile && session_allows(session, output))
        shim_note(shim, ENTRY_OUTSIDE, output);
}

void shim_hook(const struct shim *shim, const char *program, unsigned flags, struct strvec *env)
{
    const char *const others = env_get(env->items, "LD_PRELOAD");
    const enum file_kind kind = rawfile_kind(AT_FDCWD, program);
    struct line line = shim->line;
    char setting[LINE_BYTES];

    /* A toolchain that is static, or for another C library, keeps its parts that way too. */
    if (kind != FILE_FOREIGN && (kind != FILE_STATIC || !(flags & LINE_PASSIVE)))
        env_set(env, "LD_PRELOAD",
                mem_format("%s%s%s", shim->session->hook, others ? ":" : "", others ? others : ""));
    line.flags |= flags;
    line_format(&line, setting);
    env_set(env, LINE_VARIABLE, strchr(setting, '=') + 1);
}

static int cannot_run(const char *program)
{
    const int status = errno == ENOENT ? NOT_FOUND : CANNOT_EXECUTE;

    diag_warn("%s:", program);
    return status;
}

int shim_run(const struct shim *shim, char *const *argv)
{
    struct strvec env = {0};

    strvec_add_all(&env, environ);
    shim_hook(shim, shim->program, LINE_PASSIVE, &env);
    const int status =
        proc_run(&(struct proc){.argv = argv, .program = shim->program, .env = env.items});
    const int result = status == PROC_NOT_STARTED ? cannot_run(shim->program) : status;
    strvec_free(&env);
    return result;
}

void shim_become(const struct shim *shim, const char *program, char *const *argv, unsigned flags)
{
    struct strvec env = {0};

    strvec_add_all(&env, environ);
    shim_hook(shim, program, flags, &env);
    shim->session->busy--;
    execve(program, argv, env.items);
    exit(cannot_run(program));
}
