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

static uint32_t enter_file(struct tables *tables, const struct finding *finding, const char *place)
{
    char *const path =
        finding->located ? mem_strdup(finding->located) : resolver_locate(&tables->resolver, place);
    char *const key = mem_format("%" PRIx64 " %" PRId64 " %" PRId64 " %s", finding->digest.low,
                                 finding->size, finding->is_new ? 0 : finding->mtime, path);
    const struct map_entry *const version = map_enter(&tables->versions, key);
    const size_t index = (size_t)(version - tables->versions.entries);

    if (index == tables->file_count)
        *MEM_APPEND(tables->files, tables->file_count) = (struct file){.path = path,
                                                                       .size = finding->size,
                                                                       .mtime = finding->mtime,
                                                                       .digest = finding->digest,
                                                                       .hash = finding->hash,
                                                                       .kept = finding->is_new};
    else
        free(path);
    free(key);
    return (uint32_t)index;
}

static bool is_spelling_of(const struct tables *tables, const struct spelling *spelling,
                           const struct finding *finding, const char *directory)
{
    const struct lookup *const lookup = &tables->lookups[spelling->index];

    if (lookup->kind != finding->kind || !text_is(lookup->name, finding->name) ||
        (finding->name[0] != '/' && !text_is(spelling->directory, directory)) ||
        (finding->resolved && !text_is(lookup->resolved, finding->resolved)))
        return false;
    const struct file *const file =
        lookup->kind == LOOKUP_READ ? &tables->files[lookup->file] : NULL;
    return !file || (digest_same(file->digest, finding->digest) && file->size == finding->size &&
                     (finding->is_new || file->mtime == finding->mtime));
}

static uint32_t enter_lookup(struct tables *tables, const struct finding *finding,
                             const char *directory)
{
    struct map_entry *const entry =
        map_enter(&tables->spellings, finding->name[0] == '/' ? finding->name : finding->located);

    for (const struct spelling *known = entry->value; known; known = known->next)
        if (is_spelling_of(tables, known, finding, directory))
            return known->index;

    struct spelling *const spelling = mem_alloc(1, sizeof *spelling);
    *spelling = (struct spelling){entry->value, directory, (uint32_t)tables->lookup_count};
    entry->value = spelling;
    struct lookup lookup = {.kind = finding->kind,
                            .name = mem_strdup(finding->name),
                            .place = path_join(directory, finding->name)};
    lookup.resolved = mem_strdup(
        finding->resolved ? finding->resolved : resolver_follow(&tables->resolver, lookup.place));
    if (lookup.kind == LOOKUP_READ)
        lookup.file = enter_file(tables, finding, lookup.place);
    *MEM_APPEND(tables->lookups, tables->lookup_count) = lookup;
    return spelling->index;
}

void tables_add(struct tables *tables, const struct findings *findings, struct unit *unit)
{
    uint32_t *const files = mem_alloc(findings->count, sizeof *files);

    unit->spans = NULL;
    unit->span_count = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const uint32_t index = enter_lookup(tables, &findings->items[i], unit->directory);
        config_add_lookup(unit, index);
        files[i] = tables->lookups[index].file;
        if (findings->items[i].system)
            tables->files[files[i]].system = true;
    }
    unit->read_count = findings->read_count;
    unit->reads = mem_alloc(unit->read_count, sizeof *unit->reads);
    for (size_t i = 0; i < unit->read_count; i++)
        unit->reads[i] = files[findings->reads[i]];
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
