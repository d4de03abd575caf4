/* gmpp-shim, which the hook starts in two ways. With GMPP_PROGRAM set, it runs in place of that
 * program, with its arguments. Without, it forces the placeholders that its arguments name;
 * see force_demanded. */
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "inject/shim/binutils.h"
#include "inject/shim/compile.h"
#include "inject/shim/copier.h"
#include "inject/shim/force.h"
#include "inject/shim/readers.h"
#include "inject/shim/script.h"
#include "inject/shim/stamps.h"
#include "inject/shim/stand_in.h"
#include "inject/wire/tool.h"
#include "lang/cc/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CANNOT_EXECUTE = 126 };

static int run_built_program(const struct shim *shim)
{
    if (force_program(shim))
        shim_become(shim, shim->program, shim->argv, 0);
    diag_warn("%s could not be built, so it cannot run", shim->program);
    return CANNOT_EXECUTE;
}

/* The compiler must run here, where it can be caught, and must not reach a cache. */
static _Noreturn void skip_launcher(const struct shim *shim)
{
    const char *const env = proc_find("env", NULL);

    if (!env || !shim->argv[1] || shim->argv[1][0] == '-')
        shim_become(shim, shim->program, shim->argv, 0);
    shim_become(shim, env, shim->argv, 0);
}

static int run_tool(struct shim *shim)
{
    const struct tool tool = tool_identify(shim->session, shim->program);
    const bool is_builds_own = session_holds(shim->session, path_resolve(shim->program));
    struct strvec words = {0}, files = {0};
    struct invocation call;

    for (char *const *word = shim->argv; *word; word++) /* as in -T <(cpp x.lds) */
        if (strstr(*word, "/dev/fd/") || strstr(*word, "/dev/stdin"))
            shim->line.flags |= LINE_NOTED;
    if (tool.named)
        shim->profile = stand_in_choose(shim->session, &shim->program);
    if (tool.kind == TOOL_COMPILER)
        return compile_call(shim);
    if (tool.kind >= TOOL_ASSEMBLER)
        words_expand(&words, shim->argv, &files);
    else
        strvec_add_all(&words, shim->argv);
    for (size_t i = 0; i < files.count; i++)
        shim_note_input(shim->session, shim->line.id, files.items[i]);
    /* A program of the build's own may be called anything. */
    switch (is_builds_own && !tool.named && tool.kind != TOOL_EDITOR ? TOOL_NONE : tool.kind) {
    case TOOL_LAUNCHER:
        skip_launcher(shim);
    case TOOL_COPY:
        copier_run(shim, &words);
    case TOOL_STAMP:
        return stamps_answer(shim);
    case TOOL_INSPECTOR:
        return readers_inspect(shim, &words);
    case TOOL_PREPROCESSOR:
        script_parse_cpp(&call, &words);
        return script_run(shim, &call);
    case TOOL_EDITOR:
        return binutils_edit(shim, &words);
    case TOOL_ASSEMBLER:
    case TOOL_LINKER:
        return binutils_link(shim, &words, tool.kind == TOOL_ASSEMBLER);
    case TOOL_POSITIONAL_ASSEMBLER:
    case TOOL_POSITIONAL_LINKER:
        return binutils_positional(shim, &words, tool.kind == TOOL_POSITIONAL_ASSEMBLER);
    case TOOL_CONVERTER:
        return binutils_convert(shim, &words);
    case TOOL_ARCHIVER:
        return binutils_archive(shim, &words);
    case TOOL_STRIP:
        return binutils_strip(shim, &words);
    case TOOL_OBJCOPY:
        return binutils_objcopy(shim, &words);
    default:
        return run_built_program(shim);
    }
}

int main(int argc, char **argv)
{
    const char *const program = getenv(PROGRAM_VARIABLE);
    struct shim shim = {
        .session = session_attach(getenv(SESSION_VARIABLE)),
        .line = line_parse(getenv(LINE_VARIABLE)),
        .program = program ? mem_strdup(program) : NULL,
        .argv = argv,
    };

    if (!shim.session || argc < 1)
        diag_fatal("gmpp-shim is a part of `gmpp run`, and does nothing by itself");
    shim.session->busy++;
    unsetenv(PROGRAM_VARIABLE);
    const int tokens = shim.session->tokens;
    shim.jobs.tokens = line_inode(tokens) == shim.session->tokens_inode ? tokens : -1;
    /* With no line, the build is over: see run/judge/doubts.h. */
    const char *const need = getenv(LINE_VARIABLE) ? NULL : "may have tried it as a probe";
    const int status = shim.program ? run_tool(&shim) : !force_demanded(&shim, argv + 1, need);
    fflush(stdout);
    shim.session->busy--;
    return status;
}
