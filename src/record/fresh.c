#include "record/fresh.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/resolver.h"
#include "base/text.h"
#include "record/inputs.h"
#include "record/unsaved.h"

#include <stdlib.h>

enum { NOT_LOOKED_AT, SAME, CHANGED };

/* A link may now lead to another file that has the same contents, or the same size and time. */
static bool leads_there(const struct lookup *lookup, const char *path, const struct stat *status)
{
    struct stat meant;

    return text_is(path, lookup->resolved) ||
           (stat(lookup->resolved, &meant) == 0 && meant.st_ino == status->st_ino);
}

static bool is_same_file(const struct lookup *lookup, const char *path, const struct stat *status)
{
    if (stamp_holds(&lookup->stamp, status))
        return true;
    char *const resolved = path_resolve(path);
    const bool is_same = text_is(resolved, lookup->resolved) &&
                         stamp_same_file(path, &lookup->stamp, lookup->digest);
    free(resolved);
    return is_same;
}

/* A sandbox's files have other inodes, but it knows which of them are old. */
static bool is_same_in_sandbox(const struct lookup *lookup, const char *path,
                               const struct stat *status, const struct vantage *vantage)
{
    const struct file *const file = lookup->version;
    const bool is_old = fs_nanoseconds(status->st_ctim) <= vantage->start;

    if (lookup->kind == LOOKUP_PROGRAM)
        return is_old;
    return (is_old && !file->kept && status->st_size == file->size &&
            fs_nanoseconds(status->st_mtim) == file->mtime && leads_there(lookup, path, status)) ||
           (digest_is_known(lookup->digest) &&
            digest_same(lookup->digest, vantage->digest(vantage->context, path)));
}

/* Tells whether what a lookup found is at a path: its own place, or one that stands in for that. */
static bool is_found_at(const struct lookup *lookup, const char *path,
                        const struct vantage *vantage)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return lookup->kind == LOOKUP_ABSENT;
    if (lookup->kind == LOOKUP_ABSENT || S_ISDIR(status.st_mode) != (lookup->kind == LOOKUP_FOLDER))
        return false;
    if (lookup->kind < LOOKUP_READ)
        return true;
    if (vantage)
        return is_same_in_sandbox(lookup, path, &status, vantage);
    if (lookup->kind == LOOKUP_PROGRAM)
        return stamp_holds(&lookup->stamp, &status) ||
               digest_same(stamp_program(path), lookup->digest);
    return text_is(path, lookup->place) ? is_same_file(lookup, path, &status)
                                        : stamp_same_file(path, &(struct stamp){0}, lookup->digest);
}

const struct lookup *fresh_first_change(const struct lookups *lookups, const char *directory,
                                        const struct vantage *vantage)
{
    for (size_t i = 0; i < lookups->count; i++) {
        const struct lookup *const lookup = &lookups->items[i];
        if (vantage->is_fixed(vantage->context, lookup->name))
            continue;
        char *const path = path_join(directory, lookup->name);
        const bool is_same = is_found_at(lookup, path, vantage);
        free(path);
        if (!is_same)
            return lookup;
    }
    return NULL;
}

const char *fresh_elsewhere(const struct config *config, const char *path)
{
    static struct resolver resolver;

    if (!config->elsewhere || !path)
        return NULL;
    char *const resolved = path_clean("/", resolver_follow(&resolver, path));
    const char *const other = map_get(config->elsewhere, resolved);
    free(resolved);
    return other;
}

static bool finds_same(const struct config *config, const struct lookup *lookup)
{
    const char *const other = fresh_elsewhere(config, lookup->place);

    return !lookup->place || (!unsaved_has(lookup->place) &&
                              is_found_at(lookup, other ? other : lookup->place, NULL));
}

bool fresh_lookup(const struct config *config, const struct lookup *lookup)
{
    unsigned char *const known = &config->known[lookup - config->lookups];

    if (*known == NOT_LOOKED_AT)
        *known = finds_same(config, lookup) ? SAME : CHANGED;
    return *known == SAME;
}

const struct lookup *fresh_unit_change(const struct unit *unit)
{
    for (size_t s = 0; s < unit->span_count; s++) {
        const struct lookup *const first = &unit->config->lookups[unit->spans[s].first];
        for (uint32_t i = 0; i < unit->spans[s].count; i++)
            if (!fresh_lookup(unit->config, first + i))
                return first + i;
    }
    return NULL;
}

static bool has_same_times(const struct unit *unit)
{
    struct stat status;

    for (size_t i = 0; i < unit->read_count; i++) {
        const struct file *const file = &unit->config->files[unit->reads[i]];
        if (file->kept || stat(file->path, &status) != 0 ||
            fs_nanoseconds(status.st_mtim) != file->mtime)
            return false;
    }
    return true;
}

/* The unit's TZ may not be ours, but midnight anywhere falls on a quarter of an hour. */
static bool is_same_day(const struct unit *unit, time_t now)
{
    enum { QUARTER_SECONDS = 15 * 60 };
    const char *const ours = getenv("TZ"), *const its = env_get(unit->environment.items, "TZ");
    const time_t then = unit->time;
    struct tm a, b;

    if (!text_is(ours ? ours : "/", its ? its : "/"))
        return then / QUARTER_SECONDS == now / QUARTER_SECONDS;
    return localtime_r(&then, &a) && localtime_r(&now, &b) && a.tm_year == b.tm_year &&
           a.tm_yday == b.tm_yday;
}

bool fresh_clock(const struct unit *unit)
{
    return !(unit->clock & UNIT_TIME) &&
           (!(unit->clock & UNIT_DATE) || is_same_day(unit, time(NULL))) &&
           (!(unit->clock & UNIT_TIMESTAMP) || has_same_times(unit));
}

char *fresh_build_change(const struct config *config)
{
    char *changed = NULL;

    for (size_t i = 0; i < config->input_count && !changed; i++)
        changed = inputs_change(config, &config->inputs[i]);
    /* Without a file that was kept as the user's, the build would make its own. */
    for (size_t i = 0; i < config->carried_count && !changed; i++)
        if (config->carried[i].owner == CARRIED_DOUBTED && !fs_exists(config->carried[i].path))
            changed = mem_strdup(config->carried[i].path);
    return changed;
}
