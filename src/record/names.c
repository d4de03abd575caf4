#include "record/names.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>

static bool is_checkout(const char *folder)
{
    return fs_holds(folder, ".git") || fs_holds(folder, ".hg") || fs_holds(folder, ".svn") ||
           fs_holds(folder, ".repo");
}

static void go_up(char **folder)
{
    char *const above = path_parent(*folder);

    free(*folder);
    *folder = above;
}

static char *top_of_sources(const struct config *config)
{
    char *top = mem_strdup(config->tree);

    for (size_t i = 0; i < config->unit_count; i++) {
        const struct unit *const unit = &config->units[i];
        if (unit->source[0] == '/' && unit->preprocess.items[unit->preprocess.count - 1][0] != '/')
            while (!text_is(top, "/") && !path_below(top, unit->source))
                go_up(&top);
    }
    return top;
}

char *names_find_top(const struct config *config)
{
    char *top = mem_strdup(config->tree);

    while (!text_is(top, "/") && !is_checkout(top))
        go_up(&top);
    if (text_is(top, "/")) {
        free(top);
        top = top_of_sources(config);
    }
    if (!text_is(top, "/") && !text_is(top, config->tree))
        return top;
    free(top);
    return NULL;
}

/* Tells whether the tree has, or its build made, a file of that name. */
static bool is_taken(const struct config *config, const char *name)
{
    char *const path = path_join(config->tree, name);
    bool taken = fs_exists(path);

    for (size_t i = 0; i < config->file_count && !taken; i++)
        taken = text_is(config->files[i].path, path);
    free(path);
    return taken;
}

const char *names_of(const struct config *config, const char *path)
{
    static struct map known; /* from a configuration's folder and a path above its tree to a name */
    const char *const inside = path[0] == '/' ? config_short_path(config, path) : path;
    const char *const above = *inside == '/' && config->top ? path_below(config->top, path) : NULL;

    if (!above || !*above)
        return inside;
    char *const key = mem_format("%s\n%s", config->folder, path);
    struct map_entry *const entry = map_enter(&known, key);
    if (!entry->value)
        entry->value =
            is_taken(config, above) ? path_relative(config->tree, path) : mem_strdup(above);
    free(key);
    return entry->value;
}

char *names_confined(const struct config *config, const char *path)
{
    char *const absolute = path_clean(config->tree, path);
    char *const way = path_relative(config->tree, absolute);
    char *const name = path_confined(way);

    free(absolute);
    free(way);
    return name;
}

const char *names_original(const struct config *config, const char *target)
{
    for (size_t i = 0; i < config->copies.count; i++)
        if (text_is(config->copies.items[i], target))
            return config->originals.items[i];
    return target;
}

bool names_is_shown(const struct config *config, const char *target, const struct strvec *wanted)
{
    const char *const original = names_original(config, target);

    if (wanted->count == 0)
        return original == target;
    return strvec_has(wanted, target) && (original == target || !strvec_has(wanted, original));
}
