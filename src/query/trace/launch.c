#include "query/trace/launch.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/home.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/compiler.h"
#include "lang/cc/words.h"
#include "query/trace/mirror.h"
#include "query/trace/scratch.h"
#include "query/trace/trust.h"
#include "query/trace/versions.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_command(const struct launch *launch, const struct filemap *filemap,
                        const struct plan *plan, const char *probe, struct strvec *argv)
{
    const struct unit *const unit = filemap->unit;
    struct strvec words = {0};

    if (launch->kind == LAUNCH_PLAIN)
        strvec_add_all(&words, unit->preprocess.items);
    else
        compiler_add_plain(&unit->preprocess, &words);
    /* A driver finds its parts from its own folder, which a relative name may no longer tell, and
     * its mode from its name, which may have been that of a link. */
    if (strchr(words.items[0], '/'))
        strvec_adopt(argv, mem_format("%.*s%s", (int)(path_base(unit->compiler) - unit->compiler),
                                      unit->compiler, path_base(words.items[0])));
    else
        strvec_add(argv, words.items[0]);
    for (size_t i = 1; i + 1 < words.count; i++)
        strvec_add(argv, launch->kind == LAUNCH_COMPILE && text_is(words.items[i], "-E")
                             ? "-fsyntax-only"
                             : words.items[i]);
    const size_t own = argv->count;
    if (launch->kind != LAUNCH_PLAIN) {
        if (launch->kind == LAUNCH_TRACE)
            strvec_add(argv, "-dD");
        strvec_split(argv, "-w -Wno-error -include", " "); /* SDCC lets --Werror outweigh -w */
        strvec_add(argv, probe);
    }
    /* clang must write each module that it builds, and may write nowhere else. */
    if (strvec_has(&words, "-fmodules")) {
        char *const cache = scratch_new_name();
        strvec_adopt(argv, mem_format("-fmodules-cache-path=%s", cache));
        free(cache);
    }
    if (plan->traits & TRAIT_HIDES_PUSHES)
        instrument_add_hook(argv);
    filemap_add_words(filemap, argv);
    family_respell(family_named(words.items[0]), argv, own);
    strvec_add(argv, filemap_source(filemap));
    strvec_free(&words);
}

static void add_environment(const struct launch *launch, const struct unit *unit,
                            struct strvec *env)
{
    char *const epoch = mem_format("%jd", (intmax_t)launch->epoch);

    config_unit_environment(unit, env);
    env_set(env, "PWD", unit->directory);
    env_set(env, "TMPDIR", scratch_folder());
    if (launch->kind != LAUNCH_PLAIN)
        env_set(env, "LANGUAGE", "C");
    if (launch->epoch && !env_get(env->items, "SOURCE_DATE_EPOCH"))
        env_set(env, "SOURCE_DATE_EPOCH", epoch);
    free(epoch);
}

/* Returns the compiler's path, to free. If the build made a link to it, so do we, since a compiler
 * may go by the name that it is called by. */
static char *find_compiler(const struct unit *unit)
{
    const struct lookup *const first =
        unit->span_count > 0 ? &unit->config->lookups[unit->spans[0].first] : NULL;

    if (!first || first->kind != LOOKUP_PROGRAM || !first->is_made || !first->place ||
        unit->config->is_foreign)
        return mem_strdup(unit->compiler);
    char *const folder = scratch_new_name(), *const link =
                                                 path_join(folder, path_base(unit->compiler));
    const bool is_made = fs_make_folders(folder) && symlink(first->place, link) == 0;
    char *const path = mem_strdup(is_made ? link : first->place);
    free(folder);
    free(link);
    return path;
}

static char *start(struct launch *launch, const struct unit *unit, const struct replay *replay,
                   struct strvec *argv, struct strvec *env)
{
    static char *library;
    char *const response = scratch_new_name();
    char *const directory = launch->root ? mem_format("%s%s", launch->root, unit->directory)
                            : access(unit->directory, X_OK) == 0 ? mem_strdup(unit->directory)
                                                                 : mem_strdup(scratch_folder());
    char *const compiler = find_compiler(unit);

    if (!text_is(compiler, unit->compiler)) {
        free(argv->items[0]);
        argv->items[0] = mem_strdup(compiler);
    }
    library = library ? library : home_path(WATCH_LIBRARY);
    words_fit(argv, response);
    launch->out = proc_open_sink();
    launch->err = proc_open_sink();
    const struct proc proc = {.argv = argv->items,
                              .program = compiler,
                              .directory = directory,
                              .env = env->items,
                              .out = launch->out,
                              .err = launch->err};
    launch->pid =
        launch->root ? proc_start(&proc) : watch_start(&launch->watch, library, &proc, replay);
    char *const error =
        launch->pid < 0 ? mem_format("cannot run %s: %s", unit->compiler, strerror(errno)) : NULL;
    if (error) {
        watch_finish(&launch->watch, "");
        close(launch->out);
        close(launch->err);
    }
    free(compiler);
    free(response);
    free(directory);
    return error;
}

char *launch_start(struct launch *launch, struct filemap *filemap, const struct plan *plan)
{
    const struct unit *const unit = filemap->unit;
    struct strvec argv = {0}, env = {0};
    struct copies copies;

    filemap_make_whole(filemap);
    char *error = copies_make(&copies, filemap, plan);
    const char *const probe = copies_probe(unit);
    const struct replay replay = {unit->directory, scratch_folder(), copies.disguises, copies.count,
                                  unit->config->is_foreign};
    add_command(launch, filemap, plan, probe ? probe : "", &argv);
    add_environment(launch, unit, &env);
    error = error ? error : trust_compiler(unit, &env);
    launch->root = launch->is_laid_out ? scratch_new_name() : NULL;
    if (!error && (!probe || (launch->root && !mirror_make(launch->root, &replay,
                                                           unit->config->tree, &argv, &env))))
        error = mem_format("cannot write to %s: %s", scratch_folder(), strerror(errno));
    if (!error)
        error = start(launch, unit, &replay, &argv, &env);
    if (error)
        free(launch->root);
    copies_free(&copies);
    strvec_free(&argv);
    strvec_free(&env);
    return error;
}

static bool is_below(const struct lookup *lookup, const void *folder)
{
    return path_below(folder, lookup->name) != NULL;
}

void launch_finish(struct launch *launch, const struct filemap *filemap)
{
    launch->status = proc_wait(launch->pid);
    scratch_heed_signals();
    proc_drain_sink(launch->out, &launch->output);
    proc_drain_sink(launch->err, &launch->messages);
    if (launch->status != 0 && launch->messages.length == 0)
        buf_format(&launch->messages, "%s ended with status %d", filemap->unit->compiler,
                   launch->status);
    launch->seen = watch_finish(&launch->watch, filemap_source(filemap));
    lookup_drop(&launch->seen, is_below, scratch_folder());
    if (launch->root) {
        buf_remove_all(&launch->output, launch->root);
        buf_remove_all(&launch->messages, launch->root);
        fs_remove_tree(launch->root);
        free(launch->root);
    }
}

void launch_free(struct launch *launch)
{
    buf_free(&launch->output);
    buf_free(&launch->messages);
    lookup_free_all(&launch->seen);
}
