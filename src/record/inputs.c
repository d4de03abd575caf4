#include "record/inputs.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/language.h"
#include "record/depfile.h"
#include "record/newcomers.h"
#include "record/repository.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>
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

/* What a compiler prints begins with a line marker, or soon names the source. */
bool inputs_is_compiled(const char *path)
{
    char head[2048] = "";
    FILE *const file = text_ends(path, ".s") ? fopen(path, "re") : NULL;

    if (!file)
        return language_is_object(path);
    head[fread(head, 1, sizeof head - 1, file)] = '\0';
    fclose(file);
    char *name = strstr(head, ".file\t\"");
    strsep(&name, "\"");
    return text_after(head, "# 0 \"") || text_after(head, "# 1 \"") ||
           (name && language_is_source(strsep(&name, "\"")));
}

bool inputs_is_litter(const char *path)
{
    const char *const name = path_base(path);

    return *name == '#' || text_after(name, ".#") || text_ends(name, "~") ||
           inputs_is_compiled(path) ||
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
    /* $(wildcard boards/?/.) is a way to ask for folders. */
    buf_format(&glob, "%s%.*s", folder ? "/" : "", (int)strlen(pattern) - text_ends(pattern, "/."),
               pattern);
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
            !(text_ends(pattern, "*") && inputs_is_litter(path)))
            strvec_add(paths, path);
        free(path);
    }
    globfree(&matches);
}

const struct strvec *inputs_written(const struct config *config)
{
    static const struct strvec none;
    const struct input *const last =
        config->input_count > 0 ? &config->inputs[config->input_count - 1] : NULL;

    return last && last->kind == INPUT_WRITTEN ? &last->names : &none;
}

static char *listing_change(const struct config *config, const struct input *input)
{
    struct strvec paths = {0}, names = {0};
    char *change = NULL;

    inputs_list(input->path, &paths);
    for (size_t i = 0; i < paths.count && !change; i++) {
        const char *const path = paths.items[i], *const name = config_short_path(config, path);
        strvec_add(&names, name);
        if (!strvec_has_sorted(&input->names, name) && !strvec_has_sorted(&input->ignored, name) &&
            !inputs_was_written(config, path) &&
            (input->kind == INPUT_LISTING || newcomers_could_replace(config, path)) &&
            !inputs_is_result(config, path) && depfile_judge(path) != DEPFILE_YES)
            change = mem_strdup(path);
    }
    strvec_sort_unique(&names);
    for (size_t i = 0; i < input->names.count && !change; i++) {
        if (strvec_has_sorted(&names, input->names.items[i]))
            continue;
        char *const gone = path_clean(config->tree, input->names.items[i]);
        if (input->kind == INPUT_LISTING || newcomers_could_follow(config, gone))
            change = gone;
        else
            free(gone);
    }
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
    case INPUT_SKIPPED:
        return repository_is_trusted(config, config->tree)
                   ? newcomers_skipped(config, input, repository_files(config->tree))
                   : input->digest;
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
    return mem_strdup(input->kind == INPUT_CHECKOUT ? "git's news of edits"
                      : input->kind == INPUT_TRACKED || input->kind == INPUT_SKIPPED
                          ? "git's list of files"
                          : input->path);
}

const char *inputs_newly_tracked(const struct config *config)
{
    for (size_t i = 0; i < config->carried_count; i++) {
        const struct carried_file *const file = &config->carried[i];
        if (file->owner == CARRIED_BUILDS && !digest_same(file->found, file->made) &&
            repository_is_trusted(config, config->tree) &&
            map_find(repository_files(config->tree), file->path))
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

bool inputs_was_written(const struct config *config, const char *path)
{
    return config->input_count > 0 &&
           strvec_has_sorted(inputs_written(config), config_short_path(config, path));
}

void inputs_add_written(const struct config *config, struct map *paths)
{
    const struct strvec *const names = inputs_written(config);

    for (size_t i = 0; i < names->count; i++) {
        char *const path = path_clean(config->tree, names->items[i]);
        map_add(paths, path);
        free(path);
    }
}
