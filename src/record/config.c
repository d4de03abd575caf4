#include "record/config.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/compiler.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Only these are stored, since the rest of an environment may hold secrets. */
static const char *const heeded[] = {
    "CCC_OVERRIDE_OPTIONS", "COMPILER_PATH", "CPATH",   "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH",
    "GCC_EXEC_PREFIX",      "LANG",          "LC_ALL",  "LC_CTYPE",           "LD_LIBRARY_PATH",
    "OBJC_INCLUDE_PATH",    "PATH",          "SDKROOT", "SOURCE_DATE_EPOCH",  "TZ",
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
    char digits[DIGEST_TEXT_BYTES];

    digest_format(effects, digits);
    return mem_format("raw/%s", digits);
}

char *config_output_path(const struct unit *unit)
{
    return path_join(unit->config->folder, unit->output);
}

bool config_file_is_stale(const struct config *config, const struct file *file)
{
    const char *const path = file->path;
    struct stat status;
    uint64_t hash;

    const bool fresh = stat(path, &status) == 0 && status.st_size == file->size &&
                       (file->hash ? hash_file(path, &hash) && hash == file->hash
                                   : fs_nanoseconds(status.st_mtim) == file->mtime);
    return config->format == 1 && !fresh;
}

const char *config_short_path(const struct config *config, const char *path)
{
    const char *const rest = path_below(config->tree, path);
    return rest && *rest ? rest : path;
}

/* A few sources, spread over the list, are enough to tell. */
static bool looks_like_tree(const struct config *config, const char *folder)
{
    enum { SAMPLES = 8 };
    const size_t count = config->unit_count + config->failed_count;
    size_t tried = 0, found = 0;

    for (size_t i = 0; i < count; i += count / SAMPLES + 1) {
        if (config->units[i].source[0] == '/')
            continue;
        char *const source = path_join(folder, config->units[i].source);
        tried++;
        found += fs_exists(source);
        free(source);
    }
    return found > 0 && 4 * found >= tried;
}

char *config_other_tree(const struct config *config, const char *out)
{
    char *folder = path_parent(out);

    while (!text_is(folder, config->tree) && !text_is(folder, "/")) {
        if (looks_like_tree(config, folder))
            return folder;
        char *const above = path_parent(folder);
        free(folder);
        folder = above;
    }
    free(folder);
    return NULL;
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
        env_set(env, heeded[i], env_get(unit->environment.items, heeded[i]));
    const char *const spelling = env_get(unit->environment.items, "PWD");
    env_set(env, "PWD", spelling ? spelling : unit->directory);
    env_set(env, "DEPENDENCIES_OUTPUT", NULL); /* these two would write a file */
    env_set(env, "SUNPRO_DEPENDENCIES", NULL);
    env_set(env, "CCACHE_DISABLE", "1");
    if (unit->profile)
        compiler_shield(unit->compiler, env);
}
