#include "inject/shim/stand_in.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/shim/step.h"
#include "inject/wire/tool.h"
#include "lang/cc/toolchain.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const struct profile *stand_in_choose(const struct session *session, const char **program)
{
    const struct named_compiler *const named = tool_identify(session, *program).named;
    const char *const search_path = getenv("PATH");

    profile_set_folder(session->profiles);
    /* The hook makes such a tool seem to be in PATH's first folder, before a real one. */
    const char *found = proc_find(*program, search_path);
    if (!found)
        found = proc_find(path_base(*program), search_path);
    if (named && *named->profile && (named->always || !found || !compiler_runs(found)))
        return profile_load(named->profile);
    if (found)
        *program = found;
    return NULL;
}

/* For `-nostdinc -isystem $(shell $(CC) -print-file-name=include)`. */
static const char *include_folder(const struct shim *shim)
{
    const struct compiler compiler = compiler_at(shim->program, shim->profile);
    const char *const folder = toolchain_include(&compiler);

    return folder ? folder : "include";
}

static void answer_questions(const struct shim *shim, const struct invocation *call)
{
    const char *const version = shim->profile->version ? shim->profile->version : "0";

    for (size_t i = 1; i < call->words.count; i++) {
        const char *const word = call->words.items[i];
        const char *const question = word + strspn(word, "-");
        if (text_among(word, "--version -dumpversion -dumpfullversion"))
            puts(version);
        else if (text_is(word, "-v"))
            fprintf(stderr, "gcc version %s\n", version);
        else if (text_is(word, "-dumpmachine"))
            puts(shim->profile->name);
        else if (text_is(question, "print-libgcc-file-name"))
            puts("libgcc.a");
        else if (text_is(question, "print-file-name=include"))
            puts(include_folder(shim));
        else if (text_after(question, "print-") && strchr(word, '='))
            puts(strchr(word, '=') + 1); /* as GCC does for what it cannot find */
    }
}

static bool run_cpp(const struct shim *shim, const struct invocation *call, struct argument input)
{
    const struct compiler compiler = compiler_at(shim->program, shim->profile);
    const bool is_wanted = call->stage == STAGE_TEXT;
    struct strvec extra = {0}, argv = {0}, env = {0};

    strvec_add_all(&env, environ);
    compiler_shield(compiler.program, &env);
    if (!input.language || !input.language->preprocessed)
        input.language = language_named("c");
    if (is_wanted) {
        invocation_add_options(call, CLASS_BIT(OPTION_TO_TEXT) | CLASS_BIT(OPTION_OUTPUT), &extra);
        invocation_add_depfile(call, &input, &extra);
    }
    const char *const objection = compiler_add_preprocess(&compiler, call, &input, &extra, &argv);
    if (objection)
        diag_warn("%s", objection);
    return !objection && proc_run(&(struct proc){
                             .argv = argv.items,
                             .program = compiler.program,
                             .env = env.items,
                             .out = is_wanted ? 0 : open("/dev/null", O_WRONLY | O_CLOEXEC),
                         }) == 0;
}

int stand_in_call(const struct shim *shim, const struct invocation *call)
{
    bool has_input = false;

    answer_questions(shim, call);
    for (size_t i = 0; i < call->argument_count && call->stage != STAGE_QUERY; i++) {
        const struct argument *const input = &call->arguments[i];
        const bool is_text =
            input->language || text_is(input->value, "-") || call->stage == STAGE_TEXT;
        if (!input->is_input)
            continue;
        if (is_text && !run_cpp(shim, call, *input))
            return STATUS_FAILED;
        const char *const output = invocation_output(call, input);
        if (call->stage < STAGE_TEXT && shim_may_write(shim, output))
            step_place(STEP_UNREAL, output, call->stage == STAGE_LINK);
        has_input = true;
    }
    if (has_input && call->stage < STAGE_TEXT)
        shim_note(shim, ENTRY_PROBE, path_base(shim->program));
    return STATUS_FINE;
}
