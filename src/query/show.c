#include "query/show.h"

#include "base/mem.h"
#include "lang/syntax/declared.h"
#include "query/render/active.h"
#include "query/render/full.h"
#include "query/trace/dialect.h"
#include "query/trace/survey.h"
#include "query/whatif.h"

#include <fnmatch.h>

struct narrowing {
    const struct show_request *request;
    struct dialect dialect;
    struct strvec *names;
};

/* Appends what comes from those lines of the file, with the heading of each reading that has any.
 */
static void add_numbered(struct listing *out, const struct listing *in, uint32_t first,
                         uint32_t last)
{
    size_t heading = SIZE_MAX;

    for (size_t i = 0; i < in->count; i++) {
        const struct listing_line *const line = &in->lines[i];
        if (line->number == 0)
            heading = i;
        if (line->number == 0 || line->number > last ||
            (line->number < first && line->through < first))
            continue;
        if (heading != SIZE_MAX)
            listing_copy(out, in, heading, 1);
        heading = SIZE_MAX;
        listing_copy(out, in, i, 1);
    }
}

/* Appends the lines of shown that hold what `searched` defines under the name. */
static void add_definitions(const struct narrowing *narrowing, const struct listing *searched,
                            const struct listing *shown, struct listing *out)
{
    struct declarations functions =
        declared_find(searched->text.data, searched->text.length, narrowing->dialect);

    for (size_t i = 0; i < functions.count; i++) {
        const struct declared *const function = &functions.items[i];
        if (function->kind != DECLARED_FUNCTION)
            continue;
        strvec_add(narrowing->names, function->name);
        if (!declared_fits(function->name, narrowing->request->function))
            continue;
        if (out->count > 0)
            listing_add(out, "\n", 1, 0);
        if (searched == shown)
            listing_copy(out, shown, function->first - 1, function->last - function->first + 1);
        else
            add_numbered(out, shown, searched->lines[function->first - 1].number,
                         searched->lines[function->last - 1].number);
    }
    declared_free(&functions);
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
        if (narrowing.request->function)
            narrow(&narrowing, &edition.listing, NULL);
        *MEM_APPEND(edition.units, edition.unit_count) = i;
        variants_add_edition(editions, edition);
        /* Once there is a choice to make, nothing is printed, so the texts need not be held. */
        if (editions->count > 1 && !narrowing.request->function && !narrowing.request->holds_all)
            listing_free(&editions->items[editions->count - 1].listing);
    }
    return complete;
}

static void add_narrowed(const struct variant *variant, struct narrowing narrowing,
                         struct editions *editions)
{
    const struct show_request *const request = narrowing.request;
    const bool is_active = request->view == VIEW_ACTIVE;
    struct edition edition = {.variant = variant};
    struct listing active = {0}, whole = {0};

    narrowing.dialect = variant->source->dialect;
    if (is_active || request->function)
        active_view(variant->source, variant->taken, &active);
    const struct listing *const shown = is_active ? &active : &variant->expanded;
    listing_copy(&edition.listing, shown, 0, shown->count);
    if (request->function)
        narrow(&narrowing, &edition.listing, is_active ? &variant->expanded : &active);
    if (request->first_line > 0) {
        whole = edition.listing;
        edition.listing = (struct listing){0};
        add_numbered(&edition.listing, &whole, request->first_line, request->last_line);
    }
    for (size_t i = 0; i < variant->unit_count; i++)
        *MEM_APPEND(edition.units, edition.unit_count) = variant->units[i];
    variants_add_edition(editions, edition);
    listing_free(&active);
    listing_free(&whole);
}

struct gathering {
    struct variant_table table;
    struct strvec *idle;
};

static bool fits_a_macro(const char *glob, const struct trace *trace)
{
    for (uint32_t i = 0; i < trace->macro_count; i++)
        if (fnmatch(glob, trace->macros[i].name, 0) == 0)
            return true;
    return false;
}

static void visit(const struct trace *trace, size_t unit, void *context)
{
    struct gathering *const gathering = context;
    struct strvec idle = {0};

    whatif_warn(trace, &trace->unit->config->what_if);
    variants_add(trace, unit, &gathering->table);
    for (size_t i = 0; i < gathering->idle->count; i++)
        if (!fits_a_macro(gathering->idle->items[i], trace))
            strvec_add(&idle, gathering->idle->items[i]);
    strvec_free(gathering->idle);
    *gathering->idle = idle;
}

struct shown show_editions(const struct subject *subject, const struct show_request *request)
{
    struct shown shown = {0};
    struct gathering gathering = {{.expands = request->view == VIEW_EXPANDED || request->function,
                                   .only = subject->name,
                                   .policy = &request->policy},
                                  &shown.idle};
    const struct narrowing narrowing = {request, .names = &shown.functions};

    if (request->view == VIEW_FULL) {
        shown.complete = add_full(subject, narrowing, &shown.editions);
        return shown;
    }
    strvec_add_all(&shown.idle, request->policy.keep.items);
    strvec_add_all(&shown.idle, request->policy.only.items);
    shown.complete = survey_run(&(struct survey){subject->units, subject->unit_count,
                                                 subject->system_file, visit, &gathering});
    const struct file_variants *const file = map_get(&gathering.table.files, subject->name);
    for (size_t i = 0; file && i < file->variant_count; i++) {
        add_narrowed(&file->variants[i], narrowing, &shown.editions);
        if (file->variants[i].source->line_count > shown.line_count)
            shown.line_count = file->variants[i].source->line_count;
    }
    return shown;
}
