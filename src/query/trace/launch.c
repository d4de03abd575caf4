/* If a compiler cannot be watched, such as a static one, its disguises are *laid out*: they become
 * links in a folder that stands for the root, where it is then run. A relative name follows the
 * working folder there. An absolute one in an option gets that root put before it. */
#include "query/trace/launch.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/home.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/compiler.h"
#include "lang/cc/words.h"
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

static bool add_link(const char *root, const char *name, const char *to)
{
    char *const link = mem_format("%s%s", root, name);
    char *const clean = path_clean("/", link);
    const bool fine = !path_below(root, clean) ||
                      (fs_make_parents(link) && (symlink(to, link) == 0 || errno == EEXIST));

    free(clean);
    free(link);
    return fine;
}

/* Tells whether what comes before a slash makes it the start of a name: -I, --sysroot=, -DX=". */
static bool starts_name(const char *word, const char *slash)
{
    char *const before = mem_strndup(word, (size_t)(slash - word));
    const bool starts = slash == word || strchr("=:,\"<", slash[-1]) ||
                        text_among(before, "-I -iquote -isystem -idirafter -include -imacros");

    free(before);
    return starts;
}

static void turn_word(const char *root, char **word)
{
    struct buf turned = {0};

    for (const char *at = *word; *at; at++) {
        if (*at == '/' && starts_name(*word, at)) {
            char *const inside = mem_format("%s%.*s", root, (int)strcspn(at, "=:,\">"), at);
            buf_add_text(&turned, fs_exists(inside) && at[1] ? root : "");
            free(inside);
        }
        buf_add_char(&turned, *at);
    }
    free(*word);
    *word = buf_take(&turned);
}

/* Links what else a folder holds, for __has_include and for newly included files. */
static void fill_folder(const char *root, const char *folder, const struct map *absent)
{
    struct strvec names = {0};

    fs_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const path = path_join(folder, names.items[i]);
        if (!map_find(absent, path))
            add_link(root, path, path);
        free(path);
    }
    strvec_free(&names);
}

/* A folder is filled if it holds a copy, or is in the tree above one. */
static void note_folders(const char *name, const char *tree, struct map *folders)
{
    char *const folder = path_clean("/", name);

    do {
        *strrchr(folder, '/') = '\0';
        map_add(folders, folder);
    } while (*folder && path_below(tree, folder) && *path_below(tree, folder));
    free(folder);
}

/* Lays a replay out under a new root, and turns a command's argv and env to it. Other files of the
 * tree are linked too. False, with errno, on failure. */
static bool lay_out(const char *root, const struct replay *replay, const char *tree,
                    struct strvec *argv, struct strvec *env)
{
    char *const directory = mem_format("%s%s", root, replay->directory);
    char *const inside = path_join(replay->directory, "x");
    struct map folders = {0}, absent = {0};
    bool fine = fs_make_folders(directory);

    note_folders(inside, tree, &folders);
    for (size_t i = 0; fine && i < replay->count; i++) {
        const struct disguise *const disguise = &replay->disguises[i];
        if (disguise->kind == LOOKUP_ABSENT) {
            map_add(&absent, disguise->name);
        } else if (disguise->kind == LOOKUP_READ &&
                   (disguise->to != disguise->name ||
                    path_below(replay->directory, disguise->name))) {
            fine = add_link(root, disguise->name, disguise->to);
            note_folders(disguise->name, tree, &folders);
        }
    }
    for (size_t i = 1; i < argv->count; i++)
        turn_word(root, &argv->items[i]);
    for (size_t i = 0; i < env->count; i++)
        if (text_after(env->items[i], "CPATH=") || strstr(env->items[i], "_INCLUDE_PATH="))
            turn_word(root, &env->items[i]);
    for (size_t i = 0; fine && i < folders.count; i++)
        fill_folder(root, folders.entries[i].key, &absent);
    map_free(&folders);
    map_free(&absent);
    free(directory);
    free(inside);
    return fine;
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
    if (!error && (!probe || (launch->root &&
                              !lay_out(launch->root, &replay, unit->config->tree, &argv, &env))))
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
    struct rerun *const result = &launch->result;

    result->status = proc_wait(launch->pid);
    scratch_heed_signals();
    proc_drain_sink(launch->out, &result->text);
    proc_drain_sink(launch->err, &result->messages);
    if (result->status != 0 && result->messages.length == 0)
        buf_format(&result->messages, "%s ended with status %d", filemap->unit->compiler,
                   result->status);
    result->seen = watch_finish(&launch->watch, filemap_source(filemap));
    lookup_drop(&result->seen, is_below, scratch_folder());
    if (launch->root) {
        buf_remove_all(&result->text, launch->root);
        buf_remove_all(&result->messages, launch->root);
        fs_remove_tree(launch->root);
        free(launch->root);
    }
}
