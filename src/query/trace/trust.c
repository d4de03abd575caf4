#include "query/trace/trust.h"

#include "base/env.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/wire/tool.h"
#include "lang/cc/option.h"
#include "record/repository.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* All these are extended globs. The first are of options whose value, if any, is in the same word.
 */
static const char *const harmless_options[] = {
    "-[fgOm]*([-+_.[:alnum:]])",
    "-[fg]+([-[:alnum:]])=+([0-9,:])",
    "-m+([-[:alnum:]])=[!-]*([!/])",
    "-f@(no-*([!=])|*([a-z])-prefix-map|*([a-z-])-charset|visibility|diagnostics-color)=*",
    "-f@(sanitize|sanitize-recover|sanitize-trap|lto|lto-partition|fp-contract|random-seed)=*",
    "-f@(excess-precision|cf-protection|stack-check|tls-model|use-ld)=+([-[:alnum:]])",
    "-f@(trivial-auto-var-init|zero-call-used-regs)=*",
    "@(-W*([!,])|-Wp,-[DU]*([!,])|-std=*|--@(target|sysroot|param)=*|-i@(sysroot|system|quote)*)",
    "-@(E|w|p|pg|pipe|pthread|pedantic*|nostd*|undef|static|shared|?(no-)pie|E[BL]|G+([0-9]))",
    "-Qunused-arguments",
};
/* SDCC hands its words to a shell, and its long options run nothing. */
static const char sdcc_word[] =
    "@(--*([-=_[:alnum:]])|@(-[DUIEmpxd]|[./_[:alnum:]])*([-+_.,:=/\"[:alnum:]]))";
static const char harmless_with_value[] = "@(--param|--sysroot|-isysroot|-target|-arch|-G)";
static const char harmless_variables[] =
    "@(CPATH|*_INCLUDE_PATH|LANG|LANGUAGE|LC_*|SDKROOT|SOURCE_DATE_EPOCH|TZ|PWD|TMPDIR|"
    "CCACHE_DISABLE|GMPP_COMMANDS|GMPP_LACKING)=*";
static const char run_options[] =
    "@(run|cc|-j1|--@(compile|clean|record-only)|--@(isolation|each|prefix)=*|--compiler=*([!=]))";
static const char make_options[] = "@(-[fCksB]|-j*([0-9])|--|--no-print-directory)";
/* Neither make nor a shell finds anything to run in these. */
static const char plain_text[] = "*([-+_.,:=/ [:alnum:]])";

static bool fits(const char *glob, const char *word)
{
    return fnmatch(glob, word, FNM_EXTMATCH) == 0;
}

static bool is_harmless(const char *option)
{
    for (size_t i = 0; i < COUNT_OF(harmless_options); i++)
        if (fits(harmless_options[i], option))
            return true;
    return false;
}

static enum tool_kind kind_of(const char *program)
{
    static struct session no_names;

    return tool_identify(&no_names, program).kind;
}

/* Tells whether a program is named as it lies in a folder of our PATH. */
static bool is_installed(const char *program)
{
    const char *const search_path = getenv("PATH");
    char *const parent = path_parent(program);
    struct strvec folders = {0};
    bool found = text_is(parent, "/usr/bin");

    strvec_split(&folders, search_path ? search_path : "", ":");
    for (size_t i = 0; i < folders.count && !found; i++) {
        char *const folder = path_resolve(folders.items[i]);
        found = *folders.items[i] == '/' &&
                (text_is(parent, folder) || text_is(parent, folders.items[i]));
        free(folder);
    }
    strvec_free(&folders);
    free(parent);
    return found;
}

/* A spec file can run anything, but those that come with the compiler are as good as it is. */
static bool is_own_specs(const char *compiler, const char *word)
{
    if (!compiler || !fits("?(-)-specs=+([-_[:alnum:]]).specs", word))
        return false;
    char *const question = mem_format("-print-file-name=%s", strchr(word, '=') + 1);
    struct buf answer = {0};
    proc_capture(&(struct proc){.argv = (char *[]){(char *)compiler, question, NULL}}, &answer,
                 NULL);
    const bool is_own = answer.length > 0 && *answer.data == '/';
    buf_free(&answer);
    free(question);
    return is_own;
}

/* Returns the first of a compiler's arguments that is not known to be harmless, or NULL. */
static const char *doubt_options(const char *compiler, char *const *words)
{
    const unsigned harmless = CLASS_BIT(OPTION_PREPROCESS) | CLASSES_SHAPE |
                              CLASS_BIT(OPTION_LANGUAGE) | CLASS_BIT(OPTION_TO_OBJECT);

    for (size_t values = 0; words && *words; words++) {
        const bool is_sdcc = compiler && strstr(path_base(compiler), "sdcc");
        if (**words == '@' || (is_sdcc && !fits(sdcc_word, *words)))
            return *words;
        if (is_sdcc || values > 0 || **words != '-') {
            values -= values > 0;
            continue;
        }
        const struct option_match match = option_classify(READER_DRIVER, *words);
        values = match.following;
        /* A compiler that only preprocesses starts no assembler and no linker. */
        const bool is_idle =
            compiler && (match.class == OPTION_LINK || match.class == OPTION_FOR_ASSEMBLER);
        if (!(CLASS_BIT(match.class) & harmless) && !is_idle &&
            !(values > 0 ? fits(harmless_with_value, *words) : is_harmless(*words)) &&
            !is_own_specs(compiler, *words))
            return *words;
    }
    return NULL;
}

static void take_ours(struct strvec *env, const char *names)
{
    struct strvec list = {0};

    strvec_split(&list, names, " ");
    for (size_t i = 0; i < list.count; i++)
        env_set(env, list.items[i], getenv(list.items[i]));
    strvec_free(&list);
}

static bool is_ours(const char *setting)
{
    for (char **ours = environ; *ours; ours++)
        if (text_is(*ours, setting))
            return true;
    return false;
}

static char *refusal(const struct config *config, const char *doubt, const char *program,
                     char *const *words)
{
    struct buf text = {0};

    buf_format(&text,
               "the record of '%s' was not made here, and it names %s. With --trust, gmpp would "
               "run:\n  %s",
               config->name, text_quoted(doubt), text_quoted(program));
    for (; *words; words++)
        buf_format(&text, " %s", text_quoted(*words));
    /* A terminal must show these words, not obey them. */
    for (char *byte = text.data; *byte; byte++)
        if ((unsigned char)*byte < ' ' && *byte != '\n')
            *byte = '?';
    return buf_take(&text);
}

static bool is_compiler(const char *program)
{
    return kind_of(program) == TOOL_COMPILER || kind_of(program) == TOOL_PREPROCESSOR;
}

char *trust_compiler(const struct unit *unit, struct strvec *env)
{
    char *const *const words = unit->preprocess.items;

    if (!unit->config->is_foreign)
        return NULL;
    const char *doubt =
        !is_installed(unit->compiler) || !is_compiler(unit->compiler) ? unit->compiler
        : !is_compiler(*words)                                        ? *words
        : !strvec_has(&unit->preprocess, "-E")                        ? "no -E"
                                               : doubt_options(unit->compiler, words + 1);
    take_ours(env, "PATH LD_LIBRARY_PATH");
    for (size_t i = 0; i < env->count && !doubt; i++)
        if (!fits(harmless_variables, env->items[i]) && !is_ours(env->items[i]))
            doubt = env->items[i];
    if (doubt)
        return refusal(unit->config, doubt, unit->compiler, words + 1);
    char *const folder = path_parent(unit->compiler); /* where a driver looks for itself */
    char *const search_path =
        mem_format("%s:%s", folder, getenv("PATH") ? getenv("PATH") : "/usr/bin");
    env_set(env, "PATH", search_path);
    free(search_path);
    free(folder);
    return NULL;
}

/* Tells whether words can name no file but the tree's own, whatever folder make is in. */
static bool stays_in_tree(const struct config *config, const char *out, const char *word)
{
    return fits(plain_text, word) && !strstr(word, "..") &&
           !(strstr(word, path_base(out)) &&
             (strchr(word, '/') || text_is(word, path_base(out)))) &&
           (*word != '/' || path_below(config->tree, word));
}

/* Any variable may be what a recipe runs, or the options that it gives a compiler. */
static bool is_plain_setting(const struct config *config, const char *out, const char *setting)
{
    const int length = (int)strcspn(setting, "=");

    if (text_is(setting + length, mem_format("=${%.*s}", length, setting)))
        return true; /* it stands for our own value */
    if (!fits("+([_[:alnum:]])?([+:])=*", setting) || !fits(plain_text, setting))
        return false;
    struct strvec words = {0};
    strvec_split(&words, strchr(setting, '=') + 1, " ");
    bool is_plain = !doubt_options(NULL, words.items);
    for (size_t i = 0; i < words.count && is_plain; i++) {
        const char *const word = words.items[i];
        char *const program = *word == '-' ? NULL : proc_find(word, getenv("PATH"));
        if (program && is_installed(program))
            is_plain = text_among(word, "yes true false") || is_compiler(word) ||
                       kind_of(word) >= TOOL_ASSEMBLER;
        else
            is_plain = *word == '-' || stays_in_tree(config, out, word);
        free(program);
    }
    strvec_free(&words);
    return is_plain;
}

static const char *doubt_make_words(const struct config *config, const char *out,
                                    char *const *words)
{
    for (; words && *words; words++)
        if (**words == '-'        ? !fits(make_options, *words)
            : strchr(*words, '=') ? !is_plain_setting(config, out, *words)
                                  : !stays_in_tree(config, out, *words))
            return *words;
    return NULL;
}

static const char *doubt_request(const struct config *config, const char *out)
{
    char *const *word = config->request.items;
    const bool is_cc = text_is(word[1], "cc");

    if (!fits("@(.|..*(/..))", *word) && !stays_in_tree(config, out, *word))
        return *word;
    for (word++; *word && !text_is(*word, "--"); word++) {
        const char *const value = strchr(*word, '='), *const last = strrchr(*word, '=');
        if (!fits(run_options, *word) &&
            !(fits("--board=*", *word) && is_plain_setting(config, out, value + 1)) &&
            !(fits("--@(from=|profile=|compiler=*([!=])=)*([!=])", *word) &&
              stays_in_tree(config, out, last + 1)))
            return *word;
    }
    if (!*word)
        return NULL;
    return is_cc ? doubt_options(NULL, word + 1) : doubt_make_words(config, out, word + 1);
}

static const char *doubt_environment(const struct config *config, const char *out,
                                     struct strvec *env)
{
    const char *doubt = NULL;

    take_ours(env, "PATH LD_LIBRARY_PATH HOME SHELL PWD");
    for (size_t i = 0; i < env->count && !doubt; i++) {
        const char *const setting = env->items[i], *const flags = text_after(setting, "MAKEFLAGS=");
        struct strvec words = {0};
        strvec_split(&words, flags ? flags : "", " ");
        if (!is_ours(setting) && !fits(harmless_variables, setting) &&
            (flags ? doubt_make_words(config, out, words.items) != NULL
                   : !is_plain_setting(config, out, setting)))
            doubt = setting;
        strvec_free(&words);
    }
    return doubt;
}

char *trust_build(const struct config *config, const char *out, struct strvec *env)
{
    if (!config->is_foreign)
        return NULL;
    const char *doubt =
        repository_is_readers(config->tree, out) ? doubt_request(config, out) : config->tree;

    doubt = doubt ? doubt : doubt_environment(config, out, env);
    return doubt ? refusal(config, doubt, "gmpp", config->request.items + 1) : NULL;
}
