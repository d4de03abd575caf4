#include "record/layout.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/language.h"
#include "record/names.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Returns a relative name, with no "..", for a path in the tree or outside it. */
static char *inner_name(const struct config *config, const char *path)
{
    char *const absolute = path_clean(config->tree, path);
    char *const way = path_relative(config->tree, absolute);
    const char *rest = way;

    while (text_after(rest, "../"))
        rest += 3;
    char *const name = path_confined(rest);
    free(absolute);
    free(way);
    return name;
}

/* Returns folder/NAME.i, with a number before the suffix if that is taken. */
static char *unique_name(struct map *taken, const struct config *config, const char *folder,
                         const char *path, const char *suffix)
{
    char *const name = inner_name(config, path);
    const int stem = (int)(strlen(name) - strlen(suffix));
    char *result = mem_format("%s/%.*s.i", folder, stem, name);
    struct map_entry *const first = map_enter(taken, result);

    if (!first->value) {
        first->value = mem_alloc(1, sizeof(unsigned));
    } else {
        unsigned *const repeats = first->value;
        do {
            free(result);
            result = mem_format("%s/%.*s~%u.i", folder, stem, name, ++*repeats + 1);
        } while (map_get(taken, result));
        map_enter(taken, result)->value = repeats;
    }
    free(name);
    return result;
}

/* Sources linked at once share an object, and a temporary object's name says nothing. */
static char *name_unit(struct map *taken, const struct config *config, const struct unit *unit)
{
    const char *const suffix = path_suffix(unit->object);
    const bool is_object = language_is_object(unit->object);

    if (text_is(unit->object, "-") || text_after(unit->object, LAYOUT_TEMPORARY))
        return layout_name_by_source(taken, config, "units", unit);
    if (is_object || strvec_has(&unit->arguments, "-c") || strvec_has(&unit->arguments, "-S"))
        return unique_name(taken, config, "units", unit->object, is_object ? suffix : "");
    char *const path = mem_format("%s-%s", unit->object, path_base(unit->source));
    char *const name = unique_name(taken, config, "units", path, path_suffix(unit->source));
    free(path);
    return name;
}

char *layout_name_by_source(struct map *taken, const struct config *config, const char *folder,
                            const struct unit *unit)
{
    return unique_name(taken, config, folder, unit->source, path_suffix(unit->source));
}

static char *cannot_write(const char *name)
{
    return mem_format("cannot write %s: %s", name, strerror(errno));
}

static char *place_unit(struct map *taken, const struct config *config, struct unit *unit)
{
    char *const from = config_output_path(unit);
    char *error = NULL;

    unit->output = name_unit(taken, config, unit);
    char *const to = config_output_path(unit);
    /* An update leaves out the texts that the store has. */
    if ((fs_exists(from) || !config_is_record_only(config)) && rename(from, to) != 0 &&
        (errno != ENOENT || !fs_make_parents(to) || rename(from, to) != 0))
        error = cannot_write(unit->output);
    free(from);
    free(to);
    return error;
}

static char *link_unit(struct map *taken, const struct config *config, const struct unit *unit)
{
    char *const to = config_output_path(unit);
    char *error = NULL;

    for (size_t i = 0; i < unit->targets.count && !error; i++) {
        char *const target = names_confined(config, unit->targets.items[i]);
        char *const folder = path_join("targets", target);
        char *const name = layout_name_by_source(taken, config, folder, unit);
        char *const link = path_join(config->folder, name);
        char *const parent = path_parent(link);
        char *const way = path_relative(parent, to);
        if (!fs_exists(link) && symlink(way, link) != 0 &&
            (!fs_make_folders(parent) || symlink(way, link) != 0))
            error = cannot_write(name);
        free(target);
        free(folder);
        free(name);
        free(link);
        free(parent);
        free(way);
    }
    free(to);
    return error;
}

char *layout_link_targets(const struct config *config)
{
    struct map taken = {0};
    char *error = NULL;

    for (size_t i = 0; !config_is_record_only(config) && i < config->unit_count && !error; i++)
        error = link_unit(&taken, config, &config->units[i]);
    map_free(&taken);
    return error;
}

/* The folder units/ is there even if empty, as a sign of whose the folder is. */
char *layout_place_texts(struct config *config)
{
    char *const units = path_join(config->folder, "units");
    char *error = fs_make_folders(units) ? NULL : cannot_write("units");
    struct map taken = {0};

    for (size_t i = 0; i < config->unit_count && !error; i++)
        error = place_unit(&taken, config, &config->units[i]);
    for (size_t i = 0; i < config->failed_count; i++)
        config->units[config->unit_count + i].output = mem_strdup("");
    map_free(&taken);
    free(units);
    return error ? error : layout_link_targets(config);
}
