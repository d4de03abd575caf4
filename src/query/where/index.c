#include "query/where/index.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/setters.h"
#include "query/trace/survey.h"
#include "query/whatif.h"

#include <stdlib.h>
#include <string.h>

struct indexer {
    struct index index;
    const char *glob;
    struct sites **by_id; /* a unit has thousands of macros, so each name is hashed only once */
    size_t id_count;
    struct buf text;
};

static struct sites *sites_of(struct index *index, const char *name)
{
    return map_value(map_enter(&index->names, name), sizeof(struct sites));
}

/* Each configuration has names of its own for the files. */
static bool is_same_place(const struct origin *a, const struct origin *b)
{
    return a->line == b->line &&
           (a->name == b->name || (a->name && b->name && text_is(a->name, b->name)));
}

static bool is_same(const struct site *a, const struct site *b)
{
    return a->body == b->body && a->kind == b->kind && a->is_weak == b->is_weak &&
           a->is_local == b->is_local && is_same_place(&a->origin, &b->origin) &&
           is_same_place(&a->until, &b->until);
}

static void add_site(struct sites *sites, const struct site *site, size_t unit)
{
    size_t tried = 0;

    for (; tried < sites->count && !is_same(&sites->items[sites->recent], site); tried++)
        sites->recent = (sites->recent + 1) % sites->count;
    if (tried == sites->count) {
        sites->recent = sites->count;
        *MEM_APPEND(sites->items, sites->count) = *site;
        sites->items[sites->recent].origin.file = sites->items[sites->recent].until.file = NULL;
    }
    runs_add(&sites->items[sites->recent].units, (uint32_t)unit);
}

static void add_macro(struct indexer *indexer, const struct macro *macro, struct origin until,
                      size_t unit)
{
    while (indexer->id_count <= macro->id)
        *MEM_APPEND(indexer->by_id, indexer->id_count) = NULL;
    if (!indexer->by_id[macro->id])
        indexer->by_id[macro->id] = sites_of(&indexer->index, macro->name);
    add_site(indexer->by_id[macro->id],
             &(struct site){DECLARED_MACRO, macro->origin, macro->parameters, macro->body, until,
                            .is_local = true},
             unit);
}

static void add_macros(struct indexer *indexer, const struct trace *trace, size_t unit)
{
    for (uint32_t i = 0; i < trace->macro_count; i++) {
        const struct macro *const macro = &trace->macros[i];
        const struct macro *const last = &trace->macros[trace->latest[macro->id] - 1];
        const struct macro *const ended =
            macro->previous == SOURCE_NONE ? NULL : &trace->macros[macro->previous];
        /* What ends before the first line was never in force, and a header may be read again. */
        if (ended && ended->body && macro->origin.kind <= ORIGIN_SYSTEM_FILE &&
            !(ended->body == last->body && is_same_place(&ended->origin, &last->origin)))
            add_macro(indexer, ended, macro->origin, unit);
        if (macro == last && macro->body)
            add_macro(indexer, macro, (struct origin){0}, unit);
    }
}

static void add_declared(struct indexer *indexer, const struct trace *trace, size_t unit)
{
    struct buf *const text = &indexer->text;
    size_t *line_of = NULL, line_count = 0; /* a raw string may take several lines */

    text->length = 0;
    for (size_t i = 0; i < trace->line_count; i++) {
        const size_t start = text->length;
        buf_add(text, trace->lines[i].text, trace->lines[i].length);
        buf_add_char(text, '\n');
        for (const char *at = text->data + start; at < text->data + text->length;
             at = (const char *)rawmemchr(at, '\n') + 1)
            *MEM_APPEND(line_of, line_count) = i;
    }
    struct declarations found = {0};
    if (line_count > 0 && texts_may_hold(text->data, text->length, indexer->glob))
        found = declared_find(text->data, text->length, trace->dialect);
    for (size_t i = 0; i < found.count && found.items[i].line <= line_count; i++) {
        const struct declared *const declared = &found.items[i];
        add_site(sites_of(&indexer->index, declared->name),
                 &(struct site){declared->kind, trace->lines[line_of[declared->line - 1]].origin,
                                .is_weak = declared->is_weak, .is_local = declared->is_local},
                 unit);
    }
    declared_free(&found);
    free(line_of);
}

static void visit(const struct trace *trace, size_t unit, void *context)
{
    struct indexer *const indexer = context;

    whatif_warn(trace, &trace->unit->config->what_if);
    add_macros(indexer, trace, unit);
    if (trace->unit->kind == UNIT_SOURCE)
        add_declared(indexer, trace, unit);
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        const struct inclusion *const inclusion = &trace->inclusions[i];
        if (map_add(&indexer->index.files, inclusion->name) &&
            setters_is_generated(trace->unit->config, inclusion->file))
            map_find(&indexer->index.files, inclusion->name)->value = (void *)inclusion->name;
    }
}

static void put_origin(struct answer_cache *cache, const struct origin *origin)
{
    answer_cache_put_number(cache, origin->kind);
    answer_cache_put_number(cache, origin->line);
    answer_cache_put_text(cache, origin->name);
}

static void take_origin(struct answer_cache *cache, struct origin *origin)
{
    origin->kind = answer_cache_take_number(cache);
    origin->line = answer_cache_take_number(cache);
    origin->name = answer_cache_take_text(cache);
}

/* A header's definitions follow one another and have the same units, which are written once. */
static void put_site(struct answer_cache *cache, const struct site *site, struct unit_runs *last)
{
    const bool is_new =
        !last->items || last->count != site->units.count ||
        memcmp(last->items, site->units.items, last->count * sizeof *last->items) != 0;

    answer_cache_put_number(cache, site->kind);
    put_origin(cache, &site->origin);
    put_origin(cache, &site->until);
    answer_cache_put_text(cache, site->parameters);
    answer_cache_put_text(cache, site->body);
    answer_cache_put_number(cache, site->is_weak);
    answer_cache_put_number(cache, site->is_local);
    answer_cache_put_number(cache, is_new);
    if (is_new)
        runs_put(cache, &site->units);
    *last = site->units;
}

static void take_site(struct answer_cache *cache, struct site *site, struct unit_runs *last)
{
    site->kind = answer_cache_take_number(cache);
    take_origin(cache, &site->origin);
    take_origin(cache, &site->until);
    site->parameters = answer_cache_take_text(cache);
    site->body = answer_cache_take_text(cache);
    site->is_weak = answer_cache_take_number(cache);
    site->is_local = answer_cache_take_number(cache);
    if (answer_cache_take_number(cache))
        runs_take(cache, last);
    site->units = *last;
}

static void put_index(struct answer_cache *cache, const struct index *index)
{
    struct unit_runs last = {0};

    answer_cache_put_number(cache, index->names.count);
    for (size_t n = 0; n < index->names.count; n++) {
        const struct sites *const sites = index->names.entries[n].value;
        answer_cache_put_text(cache, index->names.entries[n].key);
        answer_cache_put_number(cache, sites->count);
        for (size_t i = 0; i < sites->count; i++)
            put_site(cache, &sites->items[i], &last);
    }
    answer_cache_put_number(cache, index->files.count);
    for (size_t i = 0; i < index->files.count; i++) {
        answer_cache_put_text(cache, index->files.entries[i].key);
        answer_cache_put_number(cache, index->files.entries[i].value != NULL);
    }
}

static struct index take_index(struct answer_cache *cache)
{
    struct index index = {.is_complete = true};
    struct unit_runs last = {0};

    for (size_t left = answer_cache_take_number(cache); left > 0; left--) {
        struct sites *const sites = sites_of(&index, answer_cache_take_text(cache));
        for (size_t count = answer_cache_take_number(cache); count > 0; count--)
            take_site(cache, MEM_APPEND(sites->items, sites->count), &last);
    }
    for (size_t left = answer_cache_take_number(cache); left > 0; left--) {
        struct map_entry *const entry = map_enter(&index.files, answer_cache_take_text(cache));
        entry->value = answer_cache_take_number(cache) ? entry->key : NULL;
    }
    return index;
}

struct index index_of(const struct selection *selection, const char *glob)
{
    struct answer_cache cache;

    if (answer_cache_open(&cache, "names 2", selection->units, selection->unit_count))
        return take_index(&cache);
    /* An index that is kept must serve any later question. */
    struct indexer indexer = {.glob = cache.store ? "*" : glob};
    indexer.index.is_complete =
        survey_ask(&(struct survey){selection->units, selection->unit_count, NULL, visit, &indexer},
                   &(struct premise){.needs = TRACE_BRANCHES | TRACE_MACROS | TRACE_LINES});
    if (indexer.index.is_complete) {
        put_index(&cache, &indexer.index);
        answer_cache_keep(&cache);
    }
    buf_free(&indexer.text);
    free(indexer.by_id);
    return indexer.index;
}
