#include "query/show.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/syntax/declared.h"
#include "query/groups.h"
#include "query/render/active.h"
#include "query/render/full.h"
#include "query/trace/survey.h"

#include <fnmatch.h>
#include <stdlib.h>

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

struct chooser {
    const struct selection *selection;
    size_t *edition_of; /* for each selected unit, plus one; 0 if it has none */
    bool *covered;      /* an option has been given for it */
    struct strvec *choices;
};

/* Offers an option if the units that it picks agree, and some of them have no option yet. */
static void offer(struct chooser *chooser, const struct group *picked, const char *option,
                  const char *value)
{
    size_t edition = 0;
    bool news = false;

    for (size_t i = 0; i < picked->unit_count; i++) {
        const size_t own = chooser->edition_of[picked->units[i]];
        if (own && edition && own != edition)
            return;
        edition = own ? own : edition;
        news |= own && !chooser->covered[picked->units[i]];
    }
    if (!news)
        return;
    for (size_t i = 0; i < picked->unit_count; i++)
        chooser->covered[picked->units[i]] = true;
    struct buf words = {0};
    if (chooser->selection->config_count > 1)
        buf_format(&words, "--config %s%s", text_quoted(picked->config->name), option ? " " : "");
    if (option)
        buf_format(&words, "%s %s", option, text_quoted(value));
    strvec_adopt(&chooser->choices[edition - 1], buf_take(&words));
}

static void offer_config(struct chooser *chooser, const struct config *config)
{
    struct group all = {.config = config};

    for (size_t i = 0; i < chooser->selection->unit_count; i++)
        if (chooser->selection->units[i]->config == config)
            *MEM_APPEND(all.units, all.unit_count) = i;
    offer(chooser, &all, NULL, NULL);
    free(all.units);
}

static void offer_unit(struct chooser *chooser, size_t index)
{
    const struct selection *const selection = chooser->selection;
    const struct unit *const unit = selection->units[index];
    bool shared = false;

    for (size_t i = 0; i < selection->unit_count; i++)
        shared |= i != index && selection->units[i]->config == unit->config &&
                  text_is(selection->units[i]->object, unit->object);
    offer(chooser, &(struct group){.config = unit->config, .units = &index, .unit_count = 1},
          "--unit", shared ? unit->output : unit->object);
}

struct strvec *choices_of(const struct selection *selection, const struct subject *subject,
                          const struct editions *editions)
{
    const struct groups groups = groups_of(selection);
    struct chooser chooser = {.selection = selection,
                              .edition_of = mem_alloc(selection->unit_count, sizeof(size_t)),
                              .covered = mem_alloc(selection->unit_count, sizeof(bool)),
                              .choices = mem_alloc(editions->count, sizeof(struct strvec))};

    for (size_t e = 0; e < editions->count; e++)
        for (size_t i = 0; i < editions->items[e].unit_count; i++)
            chooser.edition_of[subject->indices[editions->items[e].units[i]]] = e + 1;
    for (size_t i = 0; i < selection->config_count && selection->config_count > 1; i++)
        offer_config(&chooser, selection->configs[i]);
    for (size_t i = 0; i < groups.count; i++)
        if (groups.items[i].target)
            offer(&chooser, &groups.items[i], "--target", groups.items[i].target);
    for (size_t i = 0; i < subject->unit_count; i++)
        if (!chooser.covered[subject->indices[i]])
            offer_unit(&chooser, subject->indices[i]);
    free(chooser.edition_of);
    free(chooser.covered);
    return chooser.choices;
}
