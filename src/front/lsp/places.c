/* Jobs whose answers are places in files. */
#include "front/lsp/job.h"

#include "base/map.h"
#include "base/mem.h"
#include "front/lsp/position.h"
#include "front/lsp/spot.h"
#include "query/setters.h"
#include "query/trace/versions.h"
#include "query/where/usage.h"
#include "query/where/where.h"
#include "record/unsaved.h"

#include <stdlib.h>

/* A file as the editor is to open it. */
struct opened {
    struct buf text;
    struct ruler ruler;
    json_t *uri;
};

struct search {
    const struct workspace *workspace;
    struct spot spot;
    bool is_reached, is_macro;
    const struct config *flagged; /* one whose command line defines it, or NULL */
    struct map files;             /* from a digest and a path to a struct opened */
    struct map seen;
    json_t *places;
};

/* The tree may lack a file that the build made, or have another board's. */
static struct opened *open_file(struct search *search, const struct text *text)
{
    const bool is_made = text->file && text->file->kept;
    char digest[DIGEST_TEXT_BYTES] = "";

    if (is_made)
        digest_format(text->file->digest, digest);
    struct map_entry *const entry =
        map_adopt(&search->files, mem_format("%s%s", digest, text->path));
    if (entry->value)
        return entry->value;
    struct opened *const opened = entry->value = mem_alloc(1, sizeof *opened);
    buf_add_text(&opened->text, "");
    opened->ruler.text = &opened->text;
    if (is_made)
        free(versions_read(text->config, text->file, &opened->text));
    else
        unsaved_read_file(&opened->text, text->path);
    opened->uri = is_made ? workspace_show(search->workspace, text->path, &opened->text)
                          : workspace_uri(search->workspace, text->path);
    return opened;
}

static void add_place(struct search *search, const struct text *text, uint32_t line,
                      const char *name)
{
    struct opened *const opened = open_file(search, text);
    char *const key = mem_format("%u %s", line, json_string_value(opened->uri));

    if (map_add(&search->seen, key))
        json_array_append_new(search->places, json_pack("{sO so}", "uri", opened->uri, "range",
                                                        position_name(&opened->ruler, line, name)));
    free(key);
}

static void add_definition(const struct visit *visit, void *context)
{
    struct search *const search = context;

    if (!spot_reach(&search->spot, visit))
        return;
    const struct macro *const macro = spot_macro(&search->spot, visit);
    const struct file *const file = macro ? macro->origin.file : NULL;
    search->is_reached = true;
    search->is_macro |= macro != NULL;
    if (macro && macro->origin.kind == ORIGIN_COMMAND_LINE)
        search->flagged = visit->trace->unit->config;
    if (file)
        add_place(search,
                  &(struct text){file->path, .config = visit->trace->unit->config, .file = file},
                  macro->origin.line, macro->name);
}

/* Tells whether the name may be a macro, though no board has it there: it is in a directive, or in
 * code that they skip. */
static bool is_in_doubt(const struct search *search)
{
    return search->spot.name && !search->is_macro &&
           (!search->is_reached || search->spot.directive);
}

/* Finds the definitions in force at the cursor. Other boards are asked if the chosen one cannot. */
static struct search open_search(const struct job *job)
{
    struct search search = {job->workspace,
                            {.position = json_object_get(job->params, "position")},
                            .places = json_array()};

    for (int wants_all = 0; wants_all <= 1 && (!search.spot.source || is_in_doubt(&search));
         wants_all++)
        study_each(study_of(study_fleet(job->workspace, wants_all), job->document, TRACE_USUAL),
                   add_definition, &search);
    return search;
}

static json_t *close_search(struct search *search)
{
    for (size_t i = 0; i < search->files.count; i++) {
        struct opened *const opened = search->files.entries[i].value;
        buf_free(&opened->text);
        json_decref(opened->uri);
    }
    map_free_all(&search->files);
    map_free(&search->seen);
    spot_free(&search->spot);
    return search->places;
}

json_t *job_definition(struct job *job)
{
    struct search search = open_search(job);

    if (is_in_doubt(&search) || search.flagged)
        job->successor = "definition in the tree";
    return close_search(&search);
}

/* The answers of `where` name their files as readers do. */
static struct map texts_by_name(const struct selection *selection)
{
    const struct texts texts = texts_list(selection);
    struct map names = {0};

    for (size_t i = 0; i < texts.count; i++)
        map_enter(&names, texts.items[i].name)->value = &texts.items[i];
    return names;
}

/* Of a generated file, the version meant is that of the first unit which compiles the line. */
static void add_named(struct search *search, const struct map *texts, struct origin place,
                      const struct unit_runs *units, const char *name)
{
    const struct text *const known = map_get(texts, place.name);
    struct text text = known ? *known : (struct text){.path = place.name};

    if (text.file && units->count > 0) {
        text.config =
            study_fleet(search->workspace, true)->selection.units[units->items->first]->config;
        text.file = versions_find(text.config, text.path);
    }
    if (*text.path == '/')
        add_place(search, &text, place.line, name);
}

/* Adds each #define of the name, and tells whether it is a macro anywhere. */
static bool add_all_definitions(struct search *search, const struct selection *selection,
                                const struct map *texts)
{
    const struct where where = where_find(selection, search->spot.name);
    bool is_macro = false;

    for (size_t i = 0; where.count > 0 && i < where.names->count; i++) {
        const struct site *const site = &where.names->meanings[i].site;
        is_macro |= site->kind == DECLARED_MACRO;
        if (site->kind == DECLARED_MACRO && site->origin.kind <= ORIGIN_SYSTEM_FILE)
            add_named(search, texts, site->origin, &site->units, search->spot.name);
    }
    return is_macro;
}

json_t *job_definition_in_tree(struct job *job)
{
    struct search search = open_search(job);
    const struct selection *const selection = &study_fleet(job->workspace, true)->selection;

    if (is_in_doubt(&search)) {
        struct map texts = texts_by_name(selection);
        add_all_definitions(&search, selection, &texts);
        map_free(&texts);
    } else if (search.flagged) {
        const struct setters *const setters =
            setters_of_macro(selection, search.flagged, search.spot.name);
        for (size_t i = 0; i < setters->count; i++)
            if (setters->items[i].path)
                add_place(&search, &(struct text){.path = setters->items[i].path},
                          setters->items[i].line, search.spot.name);
    }
    return close_search(&search);
}

/* A name of C is left to clangd, and must not wait for all the units. */
json_t *job_references(struct job *job)
{
    struct search search = open_search(job);

    if (is_in_doubt(&search) || search.is_macro)
        job->successor = "references in the tree";
    return close_search(&search);
}

json_t *job_references_in_tree(struct job *job)
{
    struct search search = open_search(job);
    const struct selection *const selection = &study_fleet(job->workspace, true)->selection;
    const struct directive *const directive = search.spot.directive;
    const json_t *const context = json_object_get(job->params, "context");

    if (!search.spot.name)
        return close_search(&search);
    struct map texts = texts_by_name(selection);
    const bool is_macro = add_all_definitions(&search, selection, &texts) || search.is_macro ||
                          (directive && directive->kind <= DIRECTIVE_ELIF);
    if (!json_is_true(json_object_get(context, "includeDeclaration")))
        json_array_clear(search.places);
    const struct strvec globs = {&search.spot.name, 1, 1};
    const struct usages usages =
        is_macro ? usage_find(selection, &globs, true) : (struct usages){0};
    for (size_t i = 0; i < usages.count; i++) {
        const struct usage *const at = &usages.items[i];
        add_named(&search, &texts, (struct origin){.name = at->file, .line = at->line}, &at->units,
                  at->through ? at->through : at->name);
    }
    map_free(&texts);
    return close_search(&search);
}
