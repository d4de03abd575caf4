#include "record/newcomers.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/language.h"
#include "record/inputs.h"
#include "record/repository.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* make's own rules would take a source of any language for another. */
static bool is_rival(const char *name, const char *known)
{
    const char *const other = path_base(known);

    if (*name != *other)
        return false;
    const size_t stem = (size_t)(path_suffix(name) - name);
    return strncmp(name, other, stem) == 0 && other + stem == path_suffix(other) &&
           (text_is(name, other) ||
            ((language_is_source(name) || text_among(name + stem, ".s .y .l")) &&
             (language_is_source(other) || text_is(other + stem, ".s"))));
}

static bool rivals_an_input(const char *name, const struct input *inputs, size_t count)
{
    bool rivals = false;

    for (size_t i = 0; i < count && !rivals; i++)
        rivals = inputs[i].kind == INPUT_FILE && is_rival(name, inputs[i].path);
    return rivals;
}

static bool has_base(const struct strvec *paths, const char *name)
{
    bool has = false;

    for (size_t i = 0; i < paths->count && !has; i++)
        has = text_is(name, path_base(paths->items[i]));
    return has;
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

/* Tells whether the build wrote a file of that name, or a tool read one. */
static bool is_known_name(const struct config *config, const char *name)
{
    bool is_known = has_base(inputs_written(config), name) ||
                    rivals_an_input(name, config->inputs, config->input_count) ||
                    rivals_an_input(name, config->image.inputs, config->image.input_count);

    for (size_t i = 0; i < config->unit_count && !is_known; i++)
        is_known = config->units[i].object && text_is(name, path_base(config->units[i].object));
    for (size_t i = 0; i < config->image.artifact_count && !is_known; i++)
        is_known = text_is(name, path_base(config->image.artifacts[i].name));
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
        feeds = made ? is_known_name(config, made) : text_is(path_base(rules->items[i]), name);
        free(made);
    }
    return feeds;
}

bool newcomers_could_replace(const struct config *config, const char *path)
{
    const char *const name = path_base(path);
    const bool is_text = language_of_file(name) != NULL;
    bool could = text_among(name, "GNUmakefile makefile") ||
                 rivals_an_input(name, config->inputs, config->input_count) ||
                 rivals_an_input(name, config->image.inputs, config->image.input_count);

    for (size_t i = 0; i < config->unit_count && !could; i++)
        could = is_rival(name, config->units[i].source) ||
                (is_text && has_base(&config->units[i].arguments, name));
    for (size_t i = 0; i < config->input_count && !could; i++)
        could = config->inputs[i].kind == INPUT_PATTERNS &&
                feeds_a_rule(config, &config->inputs[i].names, name);
    return could;
}

bool newcomers_could_follow(const struct config *config, const char *path)
{
    bool is_source = false;

    for (size_t i = 0; i < config->unit_count && !is_source; i++)
        is_source = text_is(config->units[i].source, config_short_path(config, path));
    return is_source && !inputs_was_written(config, path);
}

static void add_listings(struct map *listings, const struct input *inputs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (inputs[i].kind == INPUT_LISTING ||
            (inputs[i].kind == INPUT_SEARCHED && !map_find(listings, inputs[i].path)))
            map_enter(listings, inputs[i].path)->value = (void *)&inputs[i];
}

static bool is_left_out(const struct config *config, const struct map *listings, const char *path)
{
    if (*path_base(path) != '.' && !inputs_is_litter(path))
        return false;
    char *const folder = path_parent(path), *const glob = inputs_glob(folder, "*");
    const struct input *const listing = map_get(listings, glob);

    free(folder);
    free(glob);
    return listing && (listing->kind == INPUT_LISTING || newcomers_could_replace(config, path));
}

struct digest newcomers_skipped(const struct config *config, const struct input *input,
                                const struct map *paths)
{
    struct map listings = {0};
    struct digest sum = {0};

    add_listings(&listings, config->inputs, config->input_count);
    add_listings(&listings, config->image.inputs, config->image.input_count);
    for (size_t i = 0; i < paths->count; i++) {
        const char *const path = paths->entries[i].key;
        if (strvec_has_sorted(&input->names, config_short_path(config, path)) ||
            inputs_was_written(config, path) || is_left_out(config, &listings, path))
            digest_sum(&sum, digest_bytes(path, strlen(path)));
    }
    map_free(&listings);
    return sum;
}
