#include "run/judge/tables.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

/* One of the lookups that lead to one path. */
struct spelling {
    struct spelling *next;
    const char *directory;
    uint32_t index;
};

static uint32_t enter_file(struct tables *tables, const struct lookup *asked, const char *place)
{
    char *const path =
        asked->place ? mem_strdup(asked->place) : resolver_locate(&tables->resolver, place);
    char *const key =
        mem_format("%" PRIx64 " %" PRId64 " %" PRId64 " %s", asked->version->digest.low,
                   asked->version->size, asked->version->kept ? 0 : asked->version->mtime, path);
    const struct map_entry *const version = map_enter(&tables->versions, key);
    const size_t index = (size_t)(version - tables->versions.entries);

    if (index == tables->file_count) {
        struct file *const file = MEM_APPEND(tables->files, tables->file_count);
        *file = *asked->version;
        file->path = path;
    } else {
        free(path);
    }
    free(key);
    return (uint32_t)index;
}

static bool is_spelling_of(const struct tables *tables, const struct spelling *spelling,
                           const struct lookup *asked, const char *directory)
{
    const struct lookup *const lookup = &tables->lookups[spelling->index];

    if (lookup->kind != asked->kind || !text_is(lookup->name, asked->name) ||
        (asked->name[0] != '/' && !text_is(spelling->directory, directory)) ||
        (asked->resolved && !text_is(lookup->resolved, asked->resolved)))
        return false;
    const struct file *const file =
        lookup->kind == LOOKUP_READ ? &tables->files[lookup->file] : NULL;
    return !file || (digest_same(file->digest, asked->version->digest) &&
                     file->size == asked->version->size &&
                     (asked->version->kept || file->mtime == asked->version->mtime));
}

static uint32_t enter_lookup(struct tables *tables, const struct lookup *asked,
                             const char *directory)
{
    struct map_entry *const entry =
        map_enter(&tables->spellings, asked->name[0] == '/' ? asked->name : asked->place);

    for (const struct spelling *known = entry->value; known; known = known->next)
        if (is_spelling_of(tables, known, asked, directory))
            return known->index;

    struct spelling *const spelling = mem_alloc(1, sizeof *spelling);
    *spelling = (struct spelling){entry->value, directory, (uint32_t)tables->lookup_count};
    entry->value = spelling;
    struct lookup lookup = {.kind = asked->kind,
                            .name = mem_strdup(asked->name),
                            .place = path_join(directory, asked->name)};
    lookup.resolved = mem_strdup(
        asked->resolved ? asked->resolved : resolver_follow(&tables->resolver, lookup.place));
    if (lookup.kind == LOOKUP_READ)
        lookup.file = enter_file(tables, asked, lookup.place);
    *MEM_APPEND(tables->lookups, tables->lookup_count) = lookup;
    return spelling->index;
}

void tables_add(struct tables *tables, const struct lookups *lookups, struct unit *unit)
{
    uint32_t *const files = mem_alloc(lookups->count, sizeof *files);

    unit->spans = NULL;
    unit->span_count = 0;
    for (size_t i = 0; i < lookups->count; i++) {
        const uint32_t index = enter_lookup(tables, &lookups->items[i], unit->directory);
        config_add_lookup(unit, index);
        files[i] = tables->lookups[index].file;
        if (lookups->items[i].kind == LOOKUP_READ && lookups->items[i].version->system)
            tables->files[files[i]].system = true;
    }
    unit->read_count = lookups->read_count;
    unit->reads = mem_alloc(unit->read_count, sizeof *unit->reads);
    for (size_t i = 0; i < unit->read_count; i++)
        unit->reads[i] = files[lookups->reads[i]];
    free(files);
}

/* What has become of the tables' items in the configuration. All numbers count from one. */
struct numbering {
    const struct tables *tables;
    uint32_t *files, *lookups;
    size_t *last_readers; /* of each file, since a unit may spell one in two ways */
};

static uint32_t hand_file(const struct numbering *numbering, uint32_t index, struct config *config)
{
    if (numbering->files[index] == 0) {
        struct file *const file = MEM_APPEND(config->files, config->file_count);
        *file = numbering->tables->files[index];
        file->path = mem_strdup(file->path);
        numbering->files[index] = (uint32_t)config->file_count;
    }
    return numbering->files[index] - 1;
}

static uint32_t hand_lookup(const struct numbering *numbering, uint32_t index,
                            struct config *config)
{
    if (numbering->lookups[index] == 0) {
        struct lookup lookup = numbering->tables->lookups[index];
        lookup.name = mem_strdup(lookup.name);
        lookup.place = mem_strdup(lookup.place);
        lookup.resolved = mem_strdup(lookup.resolved);
        if (lookup.kind == LOOKUP_READ)
            lookup.file = hand_file(numbering, lookup.file, config);
        *MEM_APPEND(config->lookups, config->lookup_count) = lookup;
        numbering->lookups[index] = (uint32_t)config->lookup_count;
    }
    return numbering->lookups[index] - 1;
}

static void hand_unit(const struct numbering *numbering, size_t index, struct config *config)
{
    struct unit *const unit = &config->units[index];
    const struct unit old = *unit;

    unit->config = config;
    unit->reads = mem_alloc(old.read_count, sizeof *unit->reads);
    unit->spans = NULL;
    unit->read_count = unit->span_count = 0;
    for (size_t i = 0; i < old.read_count; i++) {
        if (numbering->last_readers[old.reads[i]] != index + 1)
            unit->reads[unit->read_count++] = hand_file(numbering, old.reads[i], config);
        numbering->last_readers[old.reads[i]] = index + 1;
    }
    for (size_t s = 0; s < old.span_count; s++)
        for (uint32_t i = 0; i < old.spans[s].count; i++)
            config_add_lookup(unit, hand_lookup(numbering, old.spans[s].first + i, config));
}

void tables_hand_over(const struct tables *tables, struct config *config)
{
    const struct numbering numbering = {
        .tables = tables,
        .files = mem_alloc(tables->file_count, sizeof(uint32_t)),
        .lookups = mem_alloc(tables->lookup_count, sizeof(uint32_t)),
        .last_readers = mem_alloc(tables->file_count, sizeof(size_t)),
    };

    for (size_t i = 0; i < config->unit_count + config->failed_count; i++)
        hand_unit(&numbering, i, config);
    free(numbering.files);
    free(numbering.lookups);
    free(numbering.last_readers);
}
