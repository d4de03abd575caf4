#include "query/show.h"

#include "base/mem.h"
#include "render/active.h"
#include "render/full.h"
#include "render/function.h"
#include "trace/dialect.h"
#include "trace/survey.h"

#include <stdlib.h>

struct narrowing {
    const char *function;
    struct dialect dialect;
    struct strvec *names;
};

static void add_numbered(struct listing *out, const struct listing *in, uint32_t first,
                         uint32_t last)
{
    for (size_t i = 0; i < in->count; i++)
        if (in->lines[i].number >= first && in->lines[i].number <= last)
            listing_copy(out, in, i, 1);
}

/* Appends the lines of shown that hold what `searched` defines under the name. */
static void add_definitions(const struct narrowing *narrowing, const struct listing *searched,
                            const struct listing *shown, struct listing *out)
{
    struct functions functions = function_find_all(searched, narrowing->dialect);

    for (size_t i = 0; i < functions.count; i++) {
        const struct function *const function = &functions.items[i];
        strvec_add(narrowing->names, function->name);
        if (!function_is_named(function, narrowing->function))
            continue;
        if (out->count > 0)
            listing_add(out, "\n", 1, 0);
        if (searched == shown)
            listing_copy(out, shown, function->first, function->last - function->first + 1);
        else
            add_numbered(out, shown, searched->lines[function->first].number,
                         searched->lines[function->last].number);
    }
    function_free_all(&functions);
    strvec_sort_unique(narrowing->names);
}

/* A macro may rename a function or make one, so the name is sought in the other view too. */
static void narrow(const struct narrowing *narrowing, struct listing *shown,
                   const struct listing *other)
{
    struct listing narrowed = {0};

    add_definitions(narrowing, shown, shown, &narrowed);
    if (narrowed.count == 0 && other)
        add_definitions(narrowing, other, shown, &narrowed);
    listing_free(shown);
    *shown = narrowed;
}

static bool add_full(const struct subject *subject, struct narrowing narrowing,
                     struct editions *editions)
{
    bool complete = true;

    for (size_t i = 0; i < subject->unit_count; i++) {
        struct edition edition = {0};
        if (!full_view(subject->units[i], &edition.listing)) {
            complete = false;
            continue;
        }
        narrowing.dialect = dialect_of(subject->units[i]);
        if (narrowing.function)
            narrow(&narrowing, &edition.listing, NULL);
        *MEM_APPEND(edition.units, edition.unit_count) = i;
        variants_add_edition(editions, edition);
        /* Once there is a choice to make, nothing is printed, so the texts need not be held. */
        if (editions->count > 1 && !narrowing.function)
            listing_free(&editions->items[editions->count - 1].listing);
    }
    return complete;
}

static void add_narrowed(const struct variant *variant, enum view view, struct narrowing narrowing,
                         struct editions *editions)
{
    struct edition edition = {.variant = variant};
    struct listing active = {0};

    narrowing.dialect = variant->source->dialect;
    active_view(variant->source, variant->taken, &active);
    const struct listing *const shown = view == VIEW_ACTIVE ? &active : &variant->expanded;
    listing_copy(&edition.listing, shown, 0, shown->count);
    narrow(&narrowing, &edition.listing, view == VIEW_ACTIVE ? &variant->expanded : &active);
    for (size_t i = 0; i < variant->unit_count; i++)
        *MEM_APPEND(edition.units, edition.unit_count) = variant->units[i];
    variants_add_edition(editions, edition);
    listing_free(&active);
}

bool show_editions(const struct subject *subject, enum view view, const char *function,
                   struct editions *editions, struct strvec *functions)
{
    struct variant_table table = {.expands = view == VIEW_EXPANDED || function,
                                  .only = subject->name};
    const struct narrowing narrowing = {.function = function, .names = functions};

    *editions = (struct editions){0};
    if (view == VIEW_FULL)
        return add_full(subject, narrowing, editions);
    const bool complete = survey_run(&(struct survey){subject->units, subject->unit_count,
                                                      subject->system_file, variants_add, &table});
    const struct file_variants *const file = map_get(&table.files, subject->name);
    if (!function)
        *editions = variants_editions(file, view, NULL);
    for (size_t i = 0; function && file && i < file->variant_count; i++)
        add_narrowed(&file->variants[i], view, narrowing, editions);
    return complete;
}
