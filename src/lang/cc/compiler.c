#include "lang/cc/compiler.h"

#include "base/env.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "lang/cc/mimic.h"
#include "lang/cc/toolchain.h"

#include <stdlib.h>
#include <string.h>

void compiler_shield(const char *program, struct strvec *env)
{
    static const char *const leads[] = {"GCC_EXEC_PREFIX", "GCC_ROOT",     "BINUTILS_ROOT",
                                        "COMPILER_PATH",   "LIBRARY_PATH", "LD_LIBRARY_PATH"};
    char *const folder = path_parent(program);

    for (size_t i = 0; i < COUNT_OF(leads); i++)
        env_set(env, leads[i], NULL);
    env_set(env, "PATH", folder); /* where a driver looks for itself, to find its parts */
    free(folder);
}

static bool succeeds(const char *program, const char *words)
{
    struct strvec argv = {0};
    struct buf ignored = {0};

    strvec_add(&argv, program);
    strvec_split(&argv, words, " ");
    const int status = proc_capture(&(struct proc){.argv = argv.items}, &ignored, &ignored);
    strvec_free(&argv);
    buf_free(&ignored);
    return status == 0;
}

/* The system's comes first. On the build's PATH, the dead toolchain may have a cpp of its own. */
static char *find_cpp(void)
{
    const char *const search_path = getenv("PATH");
    char *found = proc_find("cpp", NULL);
    struct strvec folders = {0};

    strvec_split(&folders, search_path ? search_path : "", ":");
    for (size_t i = 0; i < folders.count && !found; i++) {
        char *const candidate = proc_find("cpp", folders.items[i]);
        if (candidate && succeeds(candidate, "-std=gnu11 /dev/null"))
            found = path_locate(candidate);
        free(candidate);
    }
    strvec_free(&folders);
    if (!found)
        diag_fatal("a profile needs GNU cpp (Debian's package cpp), which is not on PATH");
    return found;
}

struct compiler compiler_at(const char *program, const struct profile *profile)
{
    if (profile)
        return (struct compiler){find_cpp(), profile, program, family_named("cpp")};
    return (struct compiler){.program = path_locate(program), .family = family_at(program)};
}

bool compiler_runs(const char *program)
{
    return succeeds(program, "--version");
}

static void add_driver(const struct compiler *compiler, const struct invocation *call,
                       unsigned more_classes, struct strvec *argv)
{
    strvec_add(argv, call->words.items[0]);
    invocation_add_options(
        call, CLASS_BIT(OPTION_OTHER) | CLASS_BIT(OPTION_PREPROCESS) | more_classes, argv);
    /* -Werror would make a warning of options for the stages that are skipped fatal. */
    if (compiler->family->quiet)
        strvec_add(argv, compiler->family->quiet);
}

const char *compiler_add_preprocess(const struct compiler *compiler, const struct invocation *call,
                                    const struct argument *source, const struct strvec *extra,
                                    struct strvec *argv)
{
    const char *language = source->language->name, *objection = NULL;

    if (compiler->profile) {
        if (text_among(language, "cl c-header")) /* cpp reads OpenCL as the C that it is */
            language = "c";
        strvec_add(argv, compiler->program); /* a bare name would be sought on the build's PATH */
        toolchain_add_headers(compiler, call, argv);
        objection = mimic_add_options(compiler->profile, &call->words, language, argv);
        invocation_add_options(call, CLASS_BIT(OPTION_PREPROCESS) | CLASS_BIT(OPTION_SHAPE), argv);
    } else {
        add_driver(compiler, call, CLASSES_SHAPE, argv);
    }
    if (extra)
        strvec_add_all(argv, extra->items);
    strvec_add(argv, "-E");
    if (compiler->profile || source->language_given) {
        strvec_add(argv, "-x");
        strvec_add(argv, language);
    }
    strvec_add(argv, source->value);
    return objection;
}

void compiler_add_plain(const struct strvec *preprocess, struct strvec *argv)
{
    struct invocation call;

    invocation_parse(&call, preprocess->items);
    strvec_add(argv, preprocess->items[0]);
    invocation_add_options(&call, ~(CLASSES_SHAPE | CLASSES_DEPEND | CLASS_BIT(OPTION_SIDE_OUTPUT)),
                           argv);
    strvec_add(argv, preprocess->items[preprocess->count - 1]);
    invocation_free(&call);
}

void compiler_add_resume(const struct compiler *compiler, const struct invocation *call,
                         const struct argument *source, const char *text_path, struct strvec *argv)
{
    const char *language = source->language->preprocessed;

    if (text_is(language, "cpp-output") && !source->language_given &&
        strstr(path_base(call->words.items[0]), "++"))
        language = "c++-cpp-output"; /* g++ takes a .c file for C++ */
    add_driver(compiler, call, CLASSES_SHAPE | CLASS_BIT(OPTION_SIDE_OUTPUT), argv);
    /* Expanded macros draw warnings that the source does not. */
    strvec_add(argv, "-w");
    strvec_add(argv, call->stage == STAGE_ASSEMBLY ? "-S" : "-c");
    strvec_add(argv, "-x");
    strvec_add(argv, language);
    strvec_add(argv, text_path);
}
