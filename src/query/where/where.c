#include "query/where/where.h"

#include "base/choose.h"
#include "base/mem.h"
#include "base/text.h"
#include "lang/macro/expand.h"
#include "lang/syntax/directive.h"
#include "lang/value/value.h"
#include "query/dead.h"
#include "query/setters.h"
#include "query/texts.h"
#include "query/trace/survey.h"

#include <stdlib.h>
#include <string.h>

struct sites {
    struct site *items;
    size_t count;
    size_t recent; /* where the search for one starts */
};

/* Every definition that some unit compiles, of a macro or of a name in C, and the units that do. */
struct index {
    struct map names; /* to a struct sites */
    struct map files; /* from the name of each file that a unit reads; set if it is generated */
    bool is_complete; /* every unit answered */
};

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
           a->is_local == b->is_local && a->is_mangled == b->is_mangled &&
           is_same_place(&a->origin, &b->origin) && is_same_place(&a->until, &b->until);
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
    const bool is_cplusplus =
        trace_macro(trace, "__cplusplus", strlen("__cplusplus"), trace->macro_count) != NULL;
    /* An assembler's macro may put a name together. */
    if (line_count > 0 &&
        (trace->dialect.assembler || texts_may_hold(text->data, text->length, indexer->glob)))
        found = declared_find(text->data, text->length, trace->dialect);
    for (size_t i = 0; i < found.count && found.items[i].line <= line_count; i++) {
        const struct declared *const declared = &found.items[i];
        add_site(sites_of(&indexer->index, declared->name),
                 &(struct site){declared->kind, trace->lines[line_of[declared->line - 1]].origin,
                                .is_weak = declared->is_weak, .is_local = declared->is_local,
                                .is_inline = declared->is_inline,
                                .is_mangled = is_cplusplus && declared->kind == DECLARED_FUNCTION &&
                                              !declared->is_extern_c &&
                                              !text_is(declared->name, "main")},
                 unit);
    }
    declared_free(&found);
    free(line_of);
}

static void visit(const struct trace *trace, size_t unit, void *context)
{
    struct indexer *const indexer = context;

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

static void carry_origin(struct answer_cache *cache, struct origin *origin)
{
    origin->kind = answer_cache_number(cache, origin->kind);
    origin->line = answer_cache_number(cache, origin->line);
    origin->name = answer_cache_text(cache, origin->name);
}

/* A header's definitions follow one another and have the same units, which are written once. */
static void carry_site(struct answer_cache *cache, struct site *site, struct unit_runs *last)
{
    const bool is_new =
        !last->items || last->count != site->units.count ||
        memcmp(last->items, site->units.items, last->count * sizeof *last->items) != 0;

    site->kind = answer_cache_number(cache, site->kind);
    carry_origin(cache, &site->origin);
    carry_origin(cache, &site->until);
    site->parameters = answer_cache_text(cache, site->parameters);
    site->body = answer_cache_text(cache, site->body);
    site->is_weak = answer_cache_number(cache, site->is_weak);
    site->is_local = answer_cache_number(cache, site->is_local);
    site->is_inline = answer_cache_number(cache, site->is_inline);
    site->is_mangled = answer_cache_number(cache, site->is_mangled);
    if (answer_cache_number(cache, is_new))
        runs_carry(cache, &site->units);
    else if (cache->is_reading)
        site->units = *last;
    *last = site->units;
}

static void carry_index(struct answer_cache *cache, struct index *index)
{
    struct unit_runs last = {0};

    for (size_t n = 0, count = answer_cache_number(cache, index->names.count); n < count; n++) {
        struct sites *const sites =
            map_value(answer_cache_entry(cache, &index->names, n), sizeof *sites);
        sites->items = answer_cache_array(cache, sites->items, &sites->count, sizeof *sites->items);
        for (size_t i = 0; i < sites->count; i++)
            carry_site(cache, &sites->items[i], &last);
    }
    for (size_t i = 0, count = answer_cache_number(cache, index->files.count); i < count; i++) {
        struct map_entry *const entry = answer_cache_entry(cache, &index->files, i);
        entry->value = answer_cache_number(cache, entry->value != NULL) ? entry->key : NULL;
    }
}

/* Returns a selection's index. It has every macro, and at least the other names that fit a glob. */
static struct index index_of(const struct selection *selection, const char *glob)
{
    struct answer_cache cache;
    const bool is_known =
        answer_cache_open(&cache, "names 5", selection->units, selection->unit_count);
    /* An index that is kept must serve any later question. */
    struct indexer indexer = {.glob = cache.store ? "*" : glob};

    indexer.index.is_complete =
        is_known ||
        survey_ask(&(struct survey){selection->units, selection->unit_count, NULL, visit, &indexer},
                   &(struct premise){.needs = TRACE_BRANCHES | TRACE_MACROS | TRACE_LINES});
    if (indexer.index.is_complete) {
        carry_index(&cache, &indexer.index);
        answer_cache_keep(&cache);
    }
    buf_free(&indexer.text);
    free(indexer.by_id);
    return indexer.index;
}

/* A macro's definition, and the units in which its value is still to be found. */
struct pending {
    struct where_name *name;
    const struct site *site;
    bool *units;
};

struct finder {
    const struct selection *selection;
    const char *glob;
    struct index index;
    struct map names; /* to a struct where_name */
    struct pending *pending;
    size_t pending_count;
    struct dead_findings dead;
    bool has_dead;
    bool is_assembled; /* the text in hand goes into some target, with no preprocessor */
};

static struct where_name *name_for(struct finder *finder, const char *name)
{
    struct map_entry *const entry = map_enter(&finder->names, name);
    struct where_name *const found = map_value(entry, sizeof *found);

    found->name = entry->key;
    return found;
}

/* Takes over units and value. */
static void add_compiled(const struct finder *finder, struct where_name *name,
                         const struct site *site, bool *units, char *value)
{
    for (size_t i = 0; i < name->count; i++) {
        struct meaning *const known = &name->meanings[i];
        if (known->site.units.items != site->units.items || known->site.body != site->body ||
            known->site.origin.name != site->origin.name ||
            known->site.origin.line != site->origin.line ||
            known->site.until.line != site->until.line || !site->body ||
            !text_is(known->value ? known->value : "", value ? value : ""))
            continue;
        for (size_t u = 0; u < finder->selection->unit_count; u++)
            known->units[u] |= units[u];
        free(units);
        free(value);
        return;
    }
    *MEM_APPEND(name->meanings, name->count) = (struct meaning){
        *site, units, value,
        .is_set_by_build = site->body && (site->origin.kind == ORIGIN_COMMAND_LINE ||
                                          map_get(&finder->index.files, site->origin.name))};
}

/* Clears the units that have other definitions of a name than one unit has. */
static void keep_alike(const struct finder *finder, const char *name, size_t unit, bool *alike)
{
    const struct sites *const sites = map_get(&finder->index.names, name);

    for (size_t i = 0; sites && i < sites->count; i++) {
        bool *const has = runs_mask(&sites->items[i].units, finder->selection->unit_count);
        for (size_t u = unit; u < finder->selection->unit_count; u++)
            alike[u] &= has[u] == has[unit];
        free(has);
    }
}

/* Returns the last moment at which a definition is in force. */
static uint32_t last_moment(const struct trace *trace, const char *name, const struct site *site)
{
    const struct macro *end = trace_macro(trace, name, strlen(name), trace->macro_count);

    for (; site->until.name && end && end->previous != SOURCE_NONE;
         end = &trace->macros[end->previous])
        if (end->origin.line == site->until.line && text_is(end->origin.name, site->until.name))
            return (uint32_t)(end - trace->macros);
    return trace->macro_count;
}

/* One unit's value serves each that has its compiler, and its definitions of all that the expansion
 * looked up. So a few traces are enough, however many units there are. A value that needs a type,
 * which any line or flag may bear on, serves no other unit. */
static void find_value(const struct finder *finder, struct pending *pending,
                       struct value_target *target, size_t unit)
{
    const struct unit *const *const units = finder->selection->units;
    const char *const name = pending->name->name;
    const uint32_t moment = last_moment(target->trace, name, pending->site);
    const struct token call = {name, (uint32_t)strlen(name), .kind = TOKEN_NAME};
    struct macro_expansion expansion =
        macro_expand(&(struct macro_scope){target->trace, .moment = moment}, &call, 1);
    struct value value = value_of_macro(target, name, moment);
    bool *const alike = mem_alloc(finder->selection->unit_count, sizeof *alike);
    static const char *const machine[] = {"__ASSEMBLER__", "__SIZEOF_LONG__", "__SIZEOF_INT__",
                                          "__CHAR_UNSIGNED__"};
    bool is_typed = false;

    for (size_t i = 0; value.text && i < expansion.result.count; i++)
        is_typed |= expansion.result.items[i].token.kind == TOKEN_NAME;
    for (size_t u = unit; u < (is_typed ? unit + 1 : finder->selection->unit_count); u++)
        alike[u] = pending->units[u] && units[u]->config == units[unit]->config &&
                   text_is(units[u]->compiler, units[unit]->compiler);
    for (size_t i = 1; !is_typed && i < expansion.name_count; i++)
        keep_alike(finder, expansion.names[i].name, unit, alike);
    for (size_t i = 0; !is_typed && i < COUNT_OF(machine); i++)
        keep_alike(finder, machine[i], unit, alike);
    for (size_t u = unit; u < finder->selection->unit_count; u++)
        pending->units[u] &= !alike[u];
    add_compiled(finder, pending->name, pending->site, alike,
                 value.text ? mem_strdup(value.text) : NULL);
    value_free(&value);
    macro_free(&expansion);
}

static void find_values(struct finder *finder, size_t unit)
{
    struct trace trace;
    struct value_target target;
    size_t first = 0;

    while (first < finder->pending_count && !finder->pending[first].units[unit])
        first++;
    if (first == finder->pending_count)
        return;
    if (!survey_one(finder->selection->units[unit], NULL, &(struct premise){0}, &trace)) {
        finder->index.is_complete = false;
        return;
    }
    value_open_target(&target, &trace);
    for (size_t i = first; i < finder->pending_count; i++)
        if (finder->pending[i].units[unit])
            find_value(finder, &finder->pending[i], &target, unit);
    value_close_target(&target);
    trace_free(&trace);
}

static void find_compiled(struct finder *finder)
{
    for (size_t n = 0; n < finder->index.names.count; n++) {
        const struct map_entry *const entry = &finder->index.names.entries[n];
        const struct sites *const sites = entry->value;
        for (size_t i = 0; i < sites->count && declared_fits(entry->key, finder->glob); i++) {
            const struct site *const site = &sites->items[i];
            struct where_name *const name = name_for(finder, entry->key);
            bool *const units = runs_mask(&site->units, finder->selection->unit_count);
            if (site->body && *site->body && !*site->parameters)
                *MEM_APPEND(finder->pending, finder->pending_count) =
                    (struct pending){name, site, units};
            else
                add_compiled(finder, name, site, units, NULL);
        }
    }
    for (size_t u = 0; u < finder->selection->unit_count; u++)
        find_values(finder, u);
    for (size_t i = 0; i < finder->pending_count; i++)
        free(finder->pending[i].units);
    free(finder->pending);
}

/* Returns the branch that leaves a line out for all the units, or NULL. */
static const char *dead_condition(struct finder *finder, const char *file, uint32_t line)
{
    if (!finder->has_dead)
        finder->dead =
            dead_find(finder->selection->units, finder->selection->unit_count, NULL, NULL);
    finder->has_dead = true;
    for (size_t i = 0; i < finder->dead.count; i++) {
        const struct dead_finding *const range = &finder->dead.items[i];
        if (line >= range->first && line <= range->last && text_is(range->name, file))
            return range->condition;
    }
    return NULL;
}

/* Adds a definition as it is written, unless it is compiled, perhaps under another name. */
static void add_written(struct finder *finder, const struct text *text, const char *name,
                        struct site site)
{
    const struct where_name *const known = map_get(&finder->names, name);
    const bool is_read = map_find(&finder->index.files, text->name) != NULL;

    for (size_t i = 0; known && i < known->count; i++)
        if (known->meanings[i].site.origin.line == site.origin.line &&
            text_is(known->meanings[i].site.origin.name, text->name))
            return;
    const char *const condition =
        is_read ? dead_condition(finder, text->name, site.origin.line) : NULL;
    if (is_read && !condition)
        return;
    struct where_name *const found = name_for(finder, name);
    site.origin.name = text->name;
    *MEM_APPEND(found->meanings, found->count) = (struct meaning){
        site, finder->is_assembled ? mem_alloc(finder->selection->unit_count, sizeof(bool)) : NULL,
        .condition = condition, .path = text->path};
}

static void add_written_macro(struct finder *finder, const struct text *text,
                              const struct source *source, const struct directive *directive)
{
    const struct token subject = directive_subject(source, directive);
    char *const name = lex_spelling(&subject);

    if (subject.kind == TOKEN_NAME && declared_fits(name, finder->glob)) {
        const struct directive_macro macro = directive_macro(source, directive);
        add_written(finder, text, macro.name,
                    (struct site){DECLARED_MACRO,
                                  {.line = directive->line},
                                  macro.parameters,
                                  macro.body,
                                  .is_local = true});
    }
    free(name);
}

static void search_text(struct finder *finder, const struct text *text, struct buf *bytes)
{
    struct source *const source = texts_scan(text, bytes);
    struct declarations found =
        declared_find(source->text.data, source->text.length, source->dialect);

    for (uint32_t i = 0; !finder->is_assembled && i < source->directive_count; i++)
        if (source->directives[i].kind == DIRECTIVE_DEFINE)
            add_written_macro(finder, text, source, &source->directives[i]);
    for (size_t i = 0; i < found.count; i++) {
        const struct declared *const declared = &found.items[i];
        const struct sites *const compiled =
            finder->is_assembled ? NULL : map_get(&finder->index.names, declared->name);
        /* As it is written, `HANDLER(a) {` looks like a function of that name. */
        if (declared_fits(declared->name, finder->glob) && !(compiled && compiled->items->body))
            add_written(finder, text, declared->name,
                        (struct site){declared->kind,
                                      {.line = declared->line},
                                      .is_weak = declared->is_weak,
                                      .is_local = declared->is_local,
                                      .is_inline = declared->is_inline});
    }
    declared_free(&found);
    source_free(source);
}

static bool is_assembled(const struct groups *groups, const struct text *text)
{
    for (size_t g = 0; !text->file && texts_is_assembly(text) && g < groups->count; g++)
        if (groups_artifact_with(&groups->items[g], text->path))
            return true;
    return false;
}

/* Searches the texts that are assembled, or the others. */
static void find_written(struct finder *finder, const struct texts *texts, bool wants_assembled)
{
    const struct groups groups = groups_of(finder->selection);
    struct buf bytes = {0};

    finder->is_assembled = wants_assembled;
    for (const struct text *text = texts->items; text < texts->items + texts->count; text++)
        if ((text->is_code || texts_is_assembly(text)) &&
            is_assembled(&groups, text) == wants_assembled && texts_read(text, &bytes) &&
            (wants_assembled || texts_may_hold(bytes.data, bytes.length, finder->glob)))
            search_text(finder, text, &bytes);
    buf_free(&bytes);
}

char *where_unknown(const struct selection *selection, const char *glob)
{
    const struct index index = index_of(selection, "*");
    struct strvec names = map_sorted_keys(&index.names), chosen = {0};
    char *const message = choose_some("definition of", &names, glob, &chosen);

    strvec_free(&names);
    strvec_free(&chosen);
    return message;
}

struct where where_find(const struct selection *selection, const char *glob)
{
    struct finder finder = {selection, glob, .index = index_of(selection, glob)};
    const struct texts texts = texts_list(selection);

    find_compiled(&finder);
    find_written(&finder, &texts, true);
    find_written(&finder, &texts, false);
    free(texts.items);
    struct strvec names = map_sorted_keys(&finder.names);
    struct where where = {mem_alloc(names.count, sizeof *where.names), names.count,
                          .is_complete = finder.index.is_complete};
    for (size_t i = 0; i < names.count; i++)
        where.names[i] = *(struct where_name *)map_get(&finder.names, names.items[i]);
    strvec_free(&names);
    return where;
}

struct groups where_groups(const struct selection *selection)
{
    struct groups groups = groups_of(selection);
    size_t kept = 0;

    for (size_t g = 0; g < groups.count; g++) {
        const struct group *const group = &groups.items[g];
        const struct strvec *const targets = &selection->units[group->units[0]]->targets;
        bool is_linked = false;
        for (size_t i = 0; i < targets->count && selection->targets.count == 0; i++)
            is_linked |= !text_ends(targets->items[i], ".a");
        if (!is_linked || !text_ends(group->target, ".a"))
            groups.items[kept++] = *group;
    }
    groups.count = kept;
    return groups;
}

static bool is_in(const struct meaning *meaning, const struct group *group)
{
    return meaning->units && (meaning->path ? groups_artifact_with(group, meaning->path) != NULL
                                            : groups_has_marked(group, meaning->units));
}

/* A linker takes a library's member only to find a name that it lacks, and a weak one will do. */
static bool is_surely_linked(const struct selection *selection, const struct meaning *meaning,
                             const struct group *group)
{
    const struct image *const image = &group->config->image;

    for (size_t i = 0; i < image->artifact_count; i++) {
        const struct strvec *const options = &image->artifacts[i].options;
        for (size_t o = 0; o < options->count; o++)
            if (strstr(options->items[o], "--whole-archive") &&
                strvec_has(&image->artifacts[i].targets, group->target))
                return true;
    }
    for (size_t i = 0; i < group->unit_count; i++) {
        const struct strvec *const targets = &selection->units[group->units[i]]->targets;
        for (size_t t = 0; meaning->units[group->units[i]] && t < targets->count; t++)
            if (text_ends(targets->items[t], ".a"))
                return false;
    }
    return true;
}

enum where_fate where_fate(const struct selection *selection, const struct where_name *name,
                           const struct meaning *meaning, const struct group *group)
{
    enum where_fate fate = is_in(meaning, group) ? FATE_IN_FORCE : FATE_ABSENT;

    for (size_t i = 0; fate && meaning->site.is_weak && group->target && i < name->count; i++) {
        const struct meaning *const other = &name->meanings[i];
        if (other->site.is_weak || other->site.is_local ||
            other->site.is_mangled != meaning->site.is_mangled || !is_in(other, group))
            continue;
        if (is_surely_linked(selection, other, group))
            return FATE_OVERRIDDEN;
        fate = FATE_IN_DOUBT;
    }
    return fate;
}
