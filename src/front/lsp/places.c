/* Jobs whose answers are places in files. */
#include "front/lsp/job.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "front/lsp/position.h"
#include "front/lsp/spot.h"
#include "query/trace/versions.h"

#include <stdlib.h>

/* A file as the editor is to open it. */
struct opened {
    struct buf text;
    struct ruler ruler;
    json_t *uri;
};

struct places {
    const struct workspace *workspace;
    struct map files; /* from a digest and a path to a struct opened */
    struct map seen;
    json_t *list;
};

/* The tree may lack a file that the build made, or have another board's. */
static struct opened *open_file(struct places *places, const struct config *config,
                                const struct file *file)
{
    char digest[DIGEST_TEXT_BYTES];

    digest_format(file->digest, digest);
    char *const key = mem_format("%s%s", digest, file->path);
    struct map_entry *const entry = map_enter(&places->files, key);
    free(key);
    if (!entry->value) {
        struct opened *const opened = entry->value = mem_alloc(1, sizeof *opened);
        buf_add_text(&opened->text, "");
        free(versions_read(config, file, &opened->text));
        opened->ruler.text = &opened->text;
        opened->uri = file->kept
                          ? workspace_show(places->workspace, path_base(file->path), &opened->text)
                          : workspace_uri(places->workspace, file->path);
    }
    return entry->value;
}

static void add_place(struct places *places, const struct config *config, const struct file *file,
                      uint32_t line, const char *name)
{
    struct opened *const opened = open_file(places, config, file);
    char *const key = mem_format("%u %s", line, json_string_value(opened->uri));

    if (map_add(&places->seen, key))
        json_array_append_new(places->list, json_pack("{sO so}", "uri", opened->uri, "range",
                                                      position_name(&opened->ruler, line, name)));
    free(key);
}

static json_t *close_places(struct places *places)
{
    for (size_t i = 0; i < places->files.count; i++) {
        struct opened *const opened = places->files.entries[i].value;
        buf_free(&opened->text);
        json_decref(opened->uri);
    }
    map_free_all(&places->files);
    map_free(&places->seen);
    return places->list;
}

struct search {
    struct places places;
    struct spot spot;
    bool is_reached, is_macro;
};

static void add_definition(const struct visit *visit, void *context)
{
    struct search *const search = context;

    if (!spot_reach(&search->spot, visit))
        return;
    const struct macro *const macro = spot_macro(&search->spot, visit);
    search->is_reached = true;
    search->is_macro |= macro != NULL;
    if (macro && macro->origin.file)
        add_place(&search->places, visit->trace->unit->config, macro->origin.file,
                  macro->origin.line, macro->name);
}

/* Other boards are asked about a line that the chosen one skips, or a switch that it lacks. */
static void search_boards(const struct job *job, struct search *search)
{
    for (int wants_all = 0; wants_all <= 1; wants_all++) {
        study_each(study_of(study_fleet(job->workspace, wants_all), job->document, TRACE_USUAL),
                   add_definition, search);
        if (search->is_macro || (search->is_reached && !search->spot.directive))
            return;
    }
}

json_t *job_definition(struct job *job)
{
    struct search search = {{job->workspace, .list = json_array()},
                            .spot.position = json_object_get(job->params, "position")};

    search_boards(job, &search);
    spot_free(&search.spot);
    return close_places(&search.places);
}
