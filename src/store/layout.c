#include "store/layout.h"

#include "base/fs.h"
#include "base/json.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "cc/language.h"
#include "store/manifest.h"

#include <errno.h>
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

/* Returns the folder of a target's links, from the configuration's folder, to free. */
static char *target_folder(const struct config *config, const char *target)
{
    char *const way = path_relative(config->tree, path_clean(config->tree, target));
    char *const confined = path_confined(way);
    char *const folder = path_join("targets", confined);

    free(way);
    free(confined);
    return folder;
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
        return unique_name(taken, config, "units", unit->source, path_suffix(unit->source));
    if (is_object || strvec_has(&unit->arguments, "-c") || strvec_has(&unit->arguments, "-S"))
        return unique_name(taken, config, "units", unit->object, is_object ? suffix : "");
    char *const path = mem_format("%s-%s", unit->object, path_base(unit->source));
    char *const name = unique_name(taken, config, "units", path, path_suffix(unit->source));
    free(path);
    return name;
}

static void place_unit(struct map *taken, const struct config *config, struct unit *unit)
{
    char *const from = config_output_path(unit);

    free(unit->output);
    unit->output = name_unit(taken, config, unit);
    char *const to = config_output_path(unit);
    if (rename(from, to) != 0 && (errno != ENOENT || !fs_make_parents(to) || rename(from, to) != 0))
        diag_fatal("cannot write %s:", unit->output);
    for (size_t i = 0; i < unit->targets.count; i++) {
        char *const folder = target_folder(config, unit->targets.items[i]);
        char *const name =
            unique_name(taken, config, folder, unit->source, path_suffix(unit->source));
        char *const link = path_join(config->folder, name);
        char *const parent = path_parent(link);
        char *const way = path_relative(parent, to);
        if (symlink(way, link) != 0 && (!fs_make_folders(parent) || symlink(way, link) != 0))
            diag_fatal("cannot write %s:", name);
        free(folder);
        free(name);
        free(link);
        free(parent);
        free(way);
    }
    free(from);
    free(to);
}

/* An editor cannot ask an absent compiler for its macros, so it gets the stand-in's options. */
static json_t *database_arguments(const struct unit *unit)
{
    json_t *const arguments =
        json_list(unit->profile ? &unit->preprocess : &unit->arguments, json_text);

    for (size_t i = 0; unit->profile && i < unit->preprocess.count; i++)
        if (i == 0 || text_is(unit->preprocess.items[i], "-E"))
            json_array_set_new(arguments, i, json_string(i == 0 ? "gcc" : "-c"));
    return arguments;
}

static void write_database(const struct config *config)
{
    FILE *const out = fopen(path_join(config->folder, "compile_commands.json"), "we");

    if (!out)
        diag_fatal("cannot write compile_commands.json:");
    fputc('[', out);
    for (size_t i = 0; i < config->unit_count; i++) {
        const struct unit *const unit = &config->units[i];
        char *const source = path_join(config->tree, unit->source);
        char *const object = path_join(config->tree, unit->object);
        json_print_item(out, i,
                        json_pack("{so so so so}", "directory", json_text(unit->directory), "file",
                                  json_text(source), "output", json_text(object), "arguments",
                                  database_arguments(unit)));
        free(source);
        free(object);
    }
    fputs("\n]\n", out);
    if (ferror(out) | fclose(out))
        diag_fatal("cannot write compile_commands.json:");
}

void layout_write(struct config *config)
{
    struct map taken = {0};

    for (size_t i = 0; i < config->unit_count; i++)
        place_unit(&taken, config, &config->units[i]);
    map_free(&taken);
    write_database(config);
    if (!manifest_write(config, (struct digest){0}))
        diag_fatal("cannot write manifest.json:");
}
