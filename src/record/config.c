#include "record/config.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/compiler.h"
#include "record/inputs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only these are stored, since the rest of an environment may hold secrets. */
static const char *const heeded[] = {
    "CCC_OVERRIDE_OPTIONS",
    "COMPILER_PATH",
    "CPATH",
    "CPLUS_INCLUDE_PATH",
    "C_INCLUDE_PATH",
    "GCC_EXEC_PREFIX",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "LD_LIBRARY_PATH",
    "OBJC_INCLUDE_PATH",
    "PATH",
    "SDCC_HOME",
    "SDCC_INCLUDE",
    "SDKROOT",
    "SOURCE_DATE_EPOCH",
    "TZ",
};

const struct lookup **config_lookups(const struct unit *unit, size_t *count)
{
    size_t total = 0;

    for (size_t i = 0; i < unit->span_count; i++)
        total += unit->spans[i].count;
    const struct lookup **const lookups = mem_alloc(total, sizeof(const struct lookup *));
    *count = 0;
    for (const struct span *span = unit->spans; *count < total; span++)
        for (uint32_t i = 0; i < span->count; i++)
            lookups[(*count)++] = &unit->config->lookups[span->first + i];
    return lookups;
}

void config_add_lookup(struct unit *unit, uint32_t index)
{
    struct span *const last = unit->span_count > 0 ? &unit->spans[unit->span_count - 1] : NULL;

    if (last && last->first + last->count == index)
        last->count++;
    else
        *MEM_APPEND(unit->spans, unit->span_count) = (struct span){index, 1};
}

char *config_kept_name(const struct file *file)
{
    return mem_format("kept/%016" PRIx64, file->hash);
}

char *config_effects_name(struct digest effects)
{
    return mem_format("raw/%s", digest_name(effects).text);
}

bool config_is_record_only(const struct config *config)
{
    for (char **word = config->request.items; word && *word && !text_is(*word, "--"); word++)
        if (text_is(*word, "--record-only"))
            return true;
    return false;
}

char *config_output_path(const struct unit *unit)
{
    return path_join(unit->config->folder, unit->output);
}

const char *config_short_path(const struct config *config, const char *path)
{
    const char *const rest = path_below(config->tree, path);
    return rest && *rest ? rest : path;
}

/* Returns the name of a file that the user has in the tree: a source if there is one, since a
 * Makefile is no rare name. The index-th unit is tried first. */
static const char *landmark(const struct config *config, size_t index)
{
    for (size_t i = index; i < config->unit_count + config->failed_count; i++) {
        const struct unit *const unit = &config->units[i];
        if (unit->source[0] != '/' && unit->read_count > 0 && !config->files[unit->reads[0]].kept)
            return unit->source;
    }
    for (size_t i = 0; i < config->input_count && index == 0; i++) {
        const char *const below = path_below(config->tree, config->inputs[i].path);
        if (below && config->inputs[i].kind == INPUT_FILE)
            return below;
    }
    return NULL;
}

/* A few files, spread over the list, are enough to tell. */
static bool looks_like_tree(const struct config *config, const char *folder)
{
    enum { SAMPLES = 8 };
    const size_t count = config->unit_count + config->failed_count;
    size_t tried = 0, found = 0;

    for (size_t i = 0; i < count; i += count / SAMPLES + 1) {
        const char *const name = landmark(config, i);
        tried += name != NULL;
        found += name && fs_holds(folder, name);
    }
    return found > 0 && 4 * found >= tried;
}

/* In a copy of /w, whose tree was /w/fw/src, the tree is at src or fw/src below some folder. */
static char *find_below(const struct config *config, const char *folder)
{
    for (const char *tail = strchr(config->tree, '\0'); tail > config->tree; tail--) {
        if (*tail && *tail != '/')
            continue;
        char *const other = mem_format("%s%s", folder, tail);
        if (!text_is(other, config->tree) && looks_like_tree(config, other))
            return other;
        free(other);
        if (path_below(folder, config->tree))
            break;
    }
    return NULL;
}

char *config_other_tree(const struct config *config, const char *out)
{
    char *folder = path_parent(out), *other = NULL;

    while (!text_is(folder, config->tree) && !text_is(folder, "/") &&
           !(other = find_below(config, folder))) {
        char *const above = path_parent(folder);
        free(folder);
        folder = above;
    }
    free(folder);
    return other;
}

void config_targets(const struct config *config, struct strvec *targets)
{
    struct map seen = {0};

    for (size_t i = 0; i < config->unit_count; i++)
        for (size_t t = 0; t < config->units[i].targets.count; t++)
            if (map_add(&seen, config->units[i].targets.items[t]))
                strvec_add(targets, config->units[i].targets.items[t]);
    map_free(&seen);
    strvec_sort_unique(targets);
}

void config_heeded_environment(struct strvec *env)
{
    for (size_t i = 0; i < COUNT_OF(heeded); i++)
        env_set(env, heeded[i], getenv(heeded[i]));

    /* Under -g, GCC prints its folder as PWD spells it, perhaps through a link. */
    char *const here = path_resolve("."), *const spelling = get_current_dir_name();
    if (spelling && !text_is(spelling, here))
        env_set(env, "PWD", spelling);
    free(spelling);
    free(here);
}

void config_unit_environment(const struct unit *unit, struct strvec *env)
{
    strvec_add_all(env, environ);
    for (size_t i = 0; i < COUNT_OF(heeded); i++)
        env_set(env, heeded[i], NULL);
    env_set(env, "PWD", unit->directory);
    for (size_t i = 0; i < unit->environment.count; i++) {
        const char *const setting = unit->environment.items[i];
        char *const name = mem_strndup(setting, strcspn(setting, "="));
        env_set(env, name, env_get(unit->environment.items, name));
        free(name);
    }
    env_set(env, "DEPENDENCIES_OUTPUT", NULL); /* these two would write a file */
    env_set(env, "SUNPRO_DEPENDENCIES", NULL);
    env_set(env, "CCACHE_DISABLE", "1");
    if (unit->profile)
        compiler_shield(unit->compiler, env);
}
