#include "query/variants.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/render/active.h"
#include "query/render/expanded.h"

#include <stdlib.h>
#include <string.h>

static bool same_variant(const struct variant *a, const struct variant *b)
{
    return a->source == b->source &&
           memcmp(a->taken, b->taken, a->source->directive_count + 1) == 0 &&
           listing_same(&a->expanded, &b->expanded);
}

static void add_variant(struct file_variants *file, struct variant seen, size_t unit)
{
    size_t i = 0;

    while (i < file->variant_count && !same_variant(&file->variants[i], &seen))
        i++;
    if (i == file->variant_count) {
        *MEM_APPEND(file->variants, file->variant_count) = seen;
    } else {
        free(seen.taken);
        listing_free(&seen.expanded);
    }
    *MEM_APPEND(file->variants[i].units, file->variants[i].unit_count) = unit;
}

void variants_add(const struct trace *trace, size_t unit, void *context)
{
    struct variant_table *const table = context;
    struct map done = {0};

    for (size_t i = 0; i < trace->inclusion_count; i++) {
        const struct inclusion *const first = &trace->inclusions[i];
        if ((table->only && !text_is(table->only, first->name)) || !map_add(&done, first->name))
            continue;
        struct file_variants *const file =
            map_value(map_enter(&table->files, first->name), sizeof *file);
        struct variant seen = {.file = first->file,
                               .source = first->source,
                               .taken =
                                   mem_alloc(first->source->directive_count + 1, sizeof(bool))};
        for (size_t again = i; again < trace->inclusion_count; again++) {
            const struct inclusion *const inclusion = &trace->inclusions[again];
            if (inclusion->file != first->file)
                continue;
            active_merge(first->source, seen.taken, inclusion->taken);
            if (table->keeps_turns && !trace_is_repeat(trace, inclusion))
                *MEM_APPEND(file->turns, file->turn_count) =
                    (struct turn){(uint32_t)unit, inclusion->from.line, inclusion->from.file};
        }
        if (table->expands)
            expanded_file(trace, first->file, table->policy, table->keeps_turns, &seen.expanded);
        add_variant(file, seen, unit);
    }
    map_free(&done);
}

static int compare_indices(const void *a, const void *b)
{
    const size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

static int compare_editions(const void *a, const void *b)
{
    return compare_indices(((const struct edition *)a)->units, ((const struct edition *)b)->units);
}

void variants_add_edition(struct editions *editions, struct edition edition)
{
    struct edition *same = editions->items;

    for (size_t i = 0; i < editions->count; i++, same++) {
        if (!listing_same(&same->listing, &edition.listing))
            continue;
        for (size_t u = 0; u < edition.unit_count; u++)
            *MEM_APPEND(same->units, same->unit_count) = edition.units[u];
        qsort(same->units, same->unit_count, sizeof *same->units, compare_indices);
        listing_free(&edition.listing);
        free(edition.units);
        return;
    }
    *MEM_APPEND(editions->items, editions->count) = edition;
}

/* Adds those of a variant's units that are chosen, and tells whether there was one. */
static bool add_chosen(struct edition *edition, const struct variant *variant, const bool *chosen)
{
    const size_t before = edition->unit_count;

    for (size_t i = 0; i < variant->unit_count; i++)
        if (!chosen || chosen[variant->units[i]])
            *MEM_APPEND(edition->units, edition->unit_count) = variant->units[i];
    return edition->unit_count > before;
}

static struct editions sorted(struct editions editions)
{
    if (editions.count > 1)
        qsort(editions.items, editions.count, sizeof *editions.items, compare_editions);
    return editions;
}

struct editions variants_editions(const struct file_variants *file, enum view view,
                                  const bool *chosen)
{
    struct editions editions = {0};

    for (size_t i = 0; file && i < file->variant_count; i++) {
        const struct variant *const variant = &file->variants[i];
        struct edition edition = {.variant = variant};
        if (!add_chosen(&edition, variant, chosen))
            continue;
        if (view == VIEW_ACTIVE)
            active_view(variant->source, variant->taken, &edition.listing);
        else
            listing_copy(&edition.listing, &variant->expanded, 0, variant->expanded.count);
        variants_add_edition(&editions, edition);
    }
    return sorted(editions);
}

struct editions variants_common_editions(const struct file_variants *file, const bool *chosen)
{
    bool *const merged = mem_alloc(file->variant_count, sizeof *merged);
    struct editions editions = {0};

    for (size_t i = 0; i < file->variant_count; i++) {
        const struct source *const source = file->variants[i].source;
        struct edition edition = {.variant = &file->variants[i]};
        if (merged[i])
            continue;
        bool *const taken = mem_alloc(source->directive_count + 1, sizeof *taken);
        for (size_t other = i; other < file->variant_count; other++) {
            const struct variant *const variant = &file->variants[other];
            merged[other] |= variant->source == source;
            if (variant->source == source && add_chosen(&edition, variant, chosen))
                active_merge(source, taken, variant->taken);
        }
        if (edition.unit_count > 0) {
            qsort(edition.units, edition.unit_count, sizeof *edition.units, compare_indices);
            active_view(source, taken, &edition.listing);
            variants_add_edition(&editions, edition);
        }
        free(taken);
    }
    free(merged);
    return sorted(editions);
}

void variants_free_editions(struct editions *editions)
{
    for (size_t i = 0; i < editions->count; i++) {
        listing_free(&editions->items[i].listing);
        free(editions->items[i].units);
    }
    free(editions->items);
    *editions = (struct editions){0};
}
