/* gmpp-shim, which the hook starts in two ways. With GMPP_PROGRAM set, it runs in place of that
 * program, with its arguments. Without, it forces the placeholders that its arguments name. */
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "cc/words.h"
#include "shim/answer.h"
#include "shim/binutils.h"
#include "shim/compile.h"
#include "shim/force.h"
#include "shim/readers.h"
#include "shim/stand_in.h"
#include "wire/tool.h"

#include <stdio.h>
#include <stdlib.h>

enum { CANNOT_EXECUTE = 126 };

static int run_built_program(const struct step *step)
{
    if (force_paths(step, (char *const[]){(char *)step->program, NULL}))
        step_become(step, step->program, step->argv, LINE_SCRIPT);
    diag_warn("%s could not be built, so it cannot run", step->program);
    return CANNOT_EXECUTE;
}

/* The compiler must run here, where it can be caught, and must not reach a cache. */
static _Noreturn void skip_launcher(const struct step *step)
{
    const char *const env = proc_find("env", NULL);

    if (!env || !step->argv[1] || step->argv[1][0] == '-')
        step_become(step, step->program, step->argv, 0);
    step_become(step, env, step->argv, 0);
}

static int run_tool(struct step *step)
{
    const struct tool tool = tool_identify(step->session, step->program);
    const bool is_builds_own = session_holds(step->session, path_resolve(step->program));
    struct strvec words = {0};

    if (tool.named)
        step->profile = stand_in_choose(step->session, &step->program);
    if (tool.kind == TOOL_COMPILER)
        return compile_step(step);
    if (tool.kind >= TOOL_ASSEMBLER)
        words_expand(&words, step->argv);
    else
        strvec_add_all(&words, step->argv);
    /* A program of the build's own may be called anything. */
    switch (is_builds_own && !tool.named && tool.kind != TOOL_EDITOR ? TOOL_NONE : tool.kind) {
    case TOOL_LAUNCHER:
        skip_launcher(step);
    case TOOL_COPY:
        return readers_copy(step, &words);
    case TOOL_MEASURE:
        return readers_measure(step, &words);
    case TOOL_INSPECTOR:
        return readers_inspect(step, &words);
    case TOOL_PREPROCESSOR:
        if (!step->profile)
            step_become(step, step->program, step->argv, LINE_PASSIVE);
        return answer_as_cpp(step, &words);
    case TOOL_EDITOR:
        return binutils_edit(step, &words);
    case TOOL_ASSEMBLER:
    case TOOL_LINKER:
        return binutils_link(step, &words, tool.kind == TOOL_ASSEMBLER);
    case TOOL_ARCHIVER:
        return binutils_archive(step, &words);
    case TOOL_STRIP:
        return binutils_strip(step, &words);
    case TOOL_OBJCOPY:
        return binutils_objcopy(step, &words);
    default:
        return run_built_program(step);
    }
}

int main(int argc, char **argv)
{
    const char *const program = getenv(PROGRAM_VARIABLE);
    struct step step = {
        .session = session_attach(getenv(SESSION_VARIABLE)),
        .line = line_parse(getenv(LINE_VARIABLE)),
        .program = program ? mem_strdup(program) : NULL,
        .argv = argv,
    };

    if (!step.session || argc < 1)
        diag_fatal("gmpp-shim is a part of `gmpp run`, and does nothing by itself");
    step.session->busy++;
    unsetenv(PROGRAM_VARIABLE);
    const int tokens = step.session->tokens;
    step.jobs.tokens = line_inode(tokens) == step.session->tokens_inode ? tokens : -1;
    const int status = step.program ? run_tool(&step) : !force_paths(&step, argv + 1);
    fflush(stdout);
    step.session->busy--;
    return status;
}
