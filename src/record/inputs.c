#include "record/inputs.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/language.h"
#include "record/depfile.h"
#include "record/repository.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

bool inputs_is_tools_note(const char *path)
{
    static const char *const notes[] = {".*.cmd",       ".ninja_*", ".sconsign*",
                                        "CMakeScratch", "CMakeTmp", "compiler_depend.*",
                                        "__pycache__",  ".libs"};

    for (size_t i = 0; i < COUNT_OF(notes); i++)
        if (fnmatch(notes[i], path_base(path), 0) == 0)
            return true;
    return false;
}

bool inputs_is_option_cache(const char *path)
{
    return text_among(path_base(path), "CMakeCache.txt coredata.dat config.cache");
}

static bool is_litter(const char *path)
{
    const char *const name = path_base(path);

    return *name == '#' || text_after(name, ".#") || text_ends(name, "~") ||
           language_is_object(name) ||
           text_among(path_suffix(name),
                      ".swp .swo .swx .bak .orig .rej .log .su .gcno .gcda .dwo") ||
           text_among(name, ".git .deps tags TAGS cscope.out compile_commands.json");
}

/* A listing asks about every entry of one folder, so the last folder's answer is kept. */
bool inputs_is_result(const struct config *config, const char *path)
{
    static char *last_folder;
    static bool is_last_in_one;
    char *const parent = path_parent(path);
    const char *const below = path_below(config->tree, parent);

    if (below && *below && !(last_folder && text_is(parent, last_folder))) {
        is_last_in_one = inputs_is_result(config, parent);
        free(last_folder);
        last_folder = mem_strdup(parent);
    }
    const bool found = (below && *below && is_last_in_one) || fs_holds(path, ".gmpp");
    free(parent);
    return found;
}

char *inputs_glob(const char *folder, const char *pattern)
{
    struct buf glob = {0};

    for (const char *at = folder; at && *at; at++)
        buf_format(&glob, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    buf_format(&glob, "%s%s", folder ? "/" : "", pattern);
    return buf_take(&glob);
}

void inputs_list(const char *pattern, struct strvec *paths)
{
    glob_t matches;

    if (glob(pattern, GLOB_NOSORT, NULL, &matches) != 0)
        return;
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        char *const path = path_clean("/", matches.gl_pathv[i]);
        if (!text_among(path_base(matches.gl_pathv[i]), ". ..") && !inputs_is_tools_note(path) &&
            !(text_ends(pattern, "*") && is_litter(path)))
            strvec_add(paths, path);
        free(path);
    }
    globfree(&matches);
}

static int by_name(const void *name, const void *item)
{
    return strcmp(name, *(char *const *)item);
}

static bool has_name(const struct strvec *names, const char *name)
{
    return names->count > 0 && bsearch(name, names->items, names->count, sizeof(char *), by_name);
}

static bool same_stem(const char *a, const char *b)
{
    const size_t length = (size_t)(path_suffix(a) - a);
    return strncmp(a, b, length) == 0 && b + length == path_suffix(b);
}

/* Returns what the rule of an INPUT_PATTERNS would make from a name, to free; or NULL. */
static char *made_from(const char *rule, const char *name)
{
    const char *const from = path_base(rule), *const after = strchr(from, '%') + 1;
    const char *const stem = strchr(rule, '%');
    const size_t before = (size_t)(after - 1 - from), fixed = before + strlen(after);

    if (strlen(name) <= fixed || strncmp(name, from, before) != 0 || !text_ends(name, after))
        return NULL;
    return mem_format("%.*s%.*s%.*s", (int)(stem - rule), rule, (int)(strlen(name) - fixed),
                      name + before, (int)(from - stem - 2), stem + 1);
}

static bool is_known_name(const struct config *config, const char *name)
{
    bool is_known = false;

    for (size_t i = 0; i < config->unit_count && !is_known; i++)
        is_known = config->units[i].object && text_is(name, path_base(config->units[i].object));
    for (size_t i = 0; i < config->file_count && !is_known; i++)
        is_known = text_is(name, path_base(config->files[i].path));
    return is_known;
}

static bool feeds_a_rule(const struct config *config, const struct strvec *rules, const char *name)
{
    bool feeds = false;

    for (size_t i = 0; i < rules->count && !feeds; i++) {
        char *const made = fnmatch("*%*/*%*", rules->items[i], FNM_PATHNAME) == 0
                               ? made_from(rules->items[i], name)
                               : NULL;
        feeds = made && is_known_name(config, made);
        free(made);
    }
    return feeds;
}

bool inputs_could_replace(const struct config *config, const char *path)
{
    const char *const name = path_base(path);
    const bool is_source = language_is_source(name) || text_among(path_suffix(name), ".s .y .l");
    bool could = text_among(name, "GNUmakefile makefile");

    for (size_t i = 0; i < config->unit_count && is_source && !could; i++)
        could = same_stem(name, path_base(config->units[i].source));
    for (size_t i = 0; i < config->input_count && !could; i++)
        could = config->inputs[i].kind == INPUT_PATTERNS
                    ? feeds_a_rule(config, &config->inputs[i].names, name)
                    : config->inputs[i].kind == INPUT_FILE &&
                          text_is(name, path_base(config->inputs[i].path));
    return could;
}

static char *listing_change(const struct config *config, const struct input *input)
{
    struct strvec paths = {0}, names = {0};
    char *change = NULL;

    inputs_list(input->path, &paths);
    for (size_t i = 0; i < paths.count && !change; i++) {
        const char *const path = paths.items[i], *const name = config_short_path(config, path);
        strvec_add(&names, name);
        if (!has_name(&input->names, name) && !has_name(&input->ignored, name) &&
            (input->kind == INPUT_LISTING || inputs_could_replace(config, path)) &&
            !inputs_is_result(config, path) && !inputs_was_written(config, path) &&
            depfile_judge(path) != DEPFILE_YES)
            change = mem_strdup(path);
    }
    strvec_sort_unique(&names);
    for (size_t i = 0; i < input->names.count && input->kind == INPUT_LISTING && !change; i++)
        if (!has_name(&names, input->names.items[i]))
            change = path_clean(config->tree, input->names.items[i]);
    strvec_free(&paths);
    strvec_free(&names);
    return change;
}

struct digest inputs_digest(const struct config *config, const struct input *input)
{
    switch (input->kind) {
    case INPUT_REF:
        return repository_ref(input->path);
    case INPUT_TRACKED:
        return repository_tracked(repository_enter(config, config->tree));
    case INPUT_CHECKOUT:
        return repository_dirty(repository_enter(config, config->tree));
    default:
        return stamp_shape(input->path);
    }
}

static bool holds(const struct config *config, const struct input *input)
{
    struct stat status;

    switch (input->kind) {
    case INPUT_FILE:
        return stamp_same_file(input->path, &input->stamp, input->digest);
    case INPUT_DEFAULT:
        return !fs_exists(input->path) ||
               stamp_same_file(input->path, &input->stamp, input->digest);
    case INPUT_ABSENT:
        return !fs_exists(input->path);
    case INPUT_IDLE:
        return stat(input->path, &status) != 0 || stamp_holds(&input->stamp, &status) ||
               depfile_judge(input->path) != DEPFILE_NO;
    case INPUT_SIZE:
        return stat(input->path, &status) == 0 && status.st_size == input->stamp.size;
    case INPUT_TIME:
        return stat(input->path, &status) == 0 && stamp_of(&status).mtime == input->stamp.mtime;
    case INPUT_WRITTEN:
    case INPUT_PATTERNS:
    case INPUT_GENERATED:
        return true;
    default:
        return digest_same(inputs_digest(config, input), input->digest);
    }
}

char *inputs_change(const struct config *config, const struct input *input)
{
    if (input->kind == INPUT_LISTING || input->kind == INPUT_SEARCHED)
        return listing_change(config, input);
    if (holds(config, input))
        return NULL;
    return mem_strdup(input->kind == INPUT_CHECKOUT  ? "git's news of edits"
                      : input->kind == INPUT_TRACKED ? "git's list of files"
                                                     : input->path);
}

const char *inputs_newly_tracked(const struct config *config)
{
    for (size_t i = 0; i < config->carried_count; i++) {
        const struct carried_file *const file = &config->carried[i];
        if (file->owner == CARRIED_BUILDS && !digest_same(file->found, file->made) &&
            repository_is_trusted(config, config->tree) &&
            repository_tracks(config->tree, file->path))
            return file->path;
    }
    return NULL;
}

char *inputs_reason_to_repeat(const struct config *config)
{
    const char *const tracked = inputs_newly_tracked(config);

    if (tracked)
        return mem_format("git now tracks %s", config_short_path(config, tracked));
    for (size_t i = 0; i < config->input_count; i++) {
        const struct input *const input = &config->inputs[i];
        if (input->kind == INPUT_CHECKOUT &&
            !strvec_has(&input->names,
                        digest_name(repository_edits(repository_enter(config, config->tree))).text))
            return mem_strdup("the build asks git what has been edited");
        if (input->kind == INPUT_GENERATED && fs_exists(input->path) &&
            !stamp_same_file(input->path, &input->stamp, input->digest))
            return mem_format("the tree has another %s", config_short_path(config, input->path));
    }
    for (size_t i = 0; i < config->image.input_count; i++) {
        const char *const change = inputs_change(config, &config->image.inputs[i]);
        if (change)
            return mem_format("%s changed", config_short_path(config, change));
    }
    return config->image.is_known ? NULL : mem_strdup("an earlier gmpp wrote it");
}

static const struct strvec *written_names(const struct config *config)
{
    static const struct strvec none;
    const struct input *const last =
        config->input_count > 0 ? &config->inputs[config->input_count - 1] : NULL;

    return last && last->kind == INPUT_WRITTEN ? &last->names : &none;
}

bool inputs_was_written(const struct config *config, const char *path)
{
    return config->input_count > 0 &&
           has_name(written_names(config), config_short_path(config, path));
}

void inputs_add_written(const struct config *config, struct map *paths)
{
    const struct strvec *const names = written_names(config);

    for (size_t i = 0; i < names->count; i++) {
        char *const path = path_clean(config->tree, names->items[i]);
        map_add(paths, path);
        free(path);
    }
}
