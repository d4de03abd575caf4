#include "query/export.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "lang/syntax/charset.h"
#include "query/groups.h"
#include "query/render/full.h"
#include "query/trace/survey.h"
#include "query/trace/versions.h"
#include "record/destination.h"
#include "record/layout.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

/* A file that a unit embeds. An active view keeps its #embed, so it is exported as it is. */
struct embedding {
    size_t unit;
    const struct file *file;
};

struct exporter {
    const struct selection *selection;
    enum view view;
    struct variant_table table;
    bool *unanswered;
    struct embedding *embeddings;
    size_t embedding_count;
    struct destination destination;
    bool writes; /* false while every name is being checked first */
    struct export_result result;
};

static void visit(const struct trace *trace, size_t unit, void *context)
{
    struct exporter *const exporter = context;

    exporter->unanswered[unit] = false;
    variants_add(trace, unit, &exporter->table);
    for (size_t i = 0; exporter->view == VIEW_ACTIVE && i < trace->embedded_count; i++)
        *MEM_APPEND(exporter->embeddings, exporter->embedding_count) =
            (struct embedding){unit, trace->embedded[i]};
}

static char *folder_of(const struct exporter *exporter, const struct group *group)
{
    char *const target =
        names_confined(group->config, group->target ? group->target : GROUPS_NO_TARGET);

    if (exporter->selection->config_count == 1)
        return target;
    char *const folder = path_join(group->config->name, target);
    free(target);
    return folder;
}

/* Where a file has several texts, each ends by naming its units, which moves no line. */
static void add_signature(const struct exporter *exporter, struct edition *edition)
{
    struct strvec names = {0};

    for (size_t i = 0; i < edition->unit_count; i++)
        strvec_adopt(&names, groups_unit_name(exporter->selection->units[edition->units[i]]));
    char *const list = groups_brief_list(&names);
    for (char *close; (close = strstr(list, "*/"));)
        *close = '_';
    buf_format(&edition->listing.text, "\n/* gmpp: this is the text for %s */\n", list);
    free(list);
    strvec_free(&names);
}

/* Checks or writes a file, and takes over its path. */
static void put(struct exporter *exporter, const struct group *group, const char *source,
                char *path, const struct buf *text)
{
    if (!exporter->writes) {
        destination_check(&exporter->destination, path, text);
        free(path);
        return;
    }
    destination_write(&exporter->destination, path, text);
    *MEM_APPEND(exporter->result.files, exporter->result.file_count) =
        (struct exported){group->config, group->target, mem_strdup(source), path};
}

static char *path_of(const struct exporter *exporter, const struct group *group,
                     const char *absolute)
{
    char *const folder = folder_of(exporter, group);
    char *const name = names_confined(group->config, absolute);
    char *const path = path_join(folder, name);

    free(folder);
    free(name);
    return path;
}

static void export_file(struct exporter *exporter, const struct group *group, const char *source,
                        struct editions *editions)
{
    char *const path = path_of(exporter, group, editions->items->variant->file->path);
    const char *const suffix = path_suffix(path);

    for (size_t i = 0; i < editions->count; i++) {
        if (exporter->view == VIEW_EXPANDED)
            listing_add_pins(&editions->items[i].listing);
        if (editions->count > 1)
            add_signature(exporter, &editions->items[i]);
        if (exporter->view == VIEW_ACTIVE)
            charset_restore(&editions->items[i].listing.text,
                            editions->items[i].variant->source->charset);
        put(exporter, group, source,
            i == 0 ? mem_strdup(path)
                   : mem_format("%.*s~%zu%s", (int)(suffix - path), path, i + 1, suffix),
            &editions->items[i].listing.text);
        exporter->result.extras += exporter->writes && i > 0;
    }
    free(path);
}

static void export_embedded(struct exporter *exporter, const struct group *group,
                            const bool *chosen)
{
    struct map done = {0};

    for (size_t i = 0; i < exporter->embedding_count; i++) {
        const struct file *const file = exporter->embeddings[i].file;
        const char *const name = names_of(group->config, file->path);
        struct buf bytes = {0};
        if (!chosen[exporter->embeddings[i].unit] || map_find(&exporter->table.files, name) ||
            !map_add(&done, name))
            continue;
        char *const error = versions_read(group->config, file, &bytes);
        if (!error)
            put(exporter, group, name, path_of(exporter, group, file->path), &bytes);
        else if (exporter->writes)
            diag_warn("%s", error);
        exporter->result.complete &= !error;
        free(error);
        buf_free(&bytes);
    }
    map_free(&done);
}

static void export_group(struct exporter *exporter, const struct group *group)
{
    bool *const chosen = mem_alloc(exporter->selection->unit_count, sizeof *chosen);
    char *const folder = folder_of(exporter, group);

    for (size_t i = 0; i < group->unit_count; i++)
        chosen[group->units[i]] = true;
    for (size_t i = 0; i < exporter->table.files.count; i++) {
        const struct map_entry *const file = &exporter->table.files.entries[i];
        struct editions editions = exporter->view == VIEW_ACTIVE
                                       ? variants_common_editions(file->value, chosen)
                                       : variants_editions(file->value, exporter->view, chosen);
        if (editions.count > 0)
            export_file(exporter, group, file->key, &editions);
        variants_free_editions(&editions);
    }
    export_embedded(exporter, group, chosen);
    if (exporter->writes) {
        destination_prune(&exporter->destination, folder);
        exporter->result.trees++;
    }
    free(folder);
    free(chosen);
}

/* Each unit's text goes where targets/ has its link. One that has none leaves the earlier files. */
static void export_texts(struct exporter *exporter, const struct group *group)
{
    char *const folder = folder_of(exporter, group);
    struct map taken = {0};
    bool is_whole = true;

    exporter->writes = true;
    for (size_t i = 0; i < group->unit_count && !exporter->destination.error; i++) {
        const struct unit *const unit = exporter->selection->units[group->units[i]];
        char *const path = layout_name_by_source(&taken, group->config, folder, unit);
        struct buf text = {0};
        if (full_text(unit, &text)) {
            destination_check(&exporter->destination, path, &text);
            put(exporter, group, names_of(group->config, unit->source), path, &text);
        } else {
            is_whole = exporter->result.complete = false;
        }
        buf_free(&text);
    }
    if (is_whole)
        destination_prune(&exporter->destination, folder);
    exporter->result.trees++;
    map_free(&taken);
    free(folder);
}

struct export_result export_trees(const struct selection *selection, enum view view,
                                  const struct macro_policy *policy, const char *folder)
{
    const struct groups groups = groups_of(selection);
    struct exporter exporter = {.selection = selection,
                                .view = view,
                                .table = {.expands = view == VIEW_EXPANDED, .policy = policy},
                                .unanswered = mem_alloc(selection->unit_count, sizeof(bool))};

    memset(exporter.unanswered, true, selection->unit_count);
    destination_open(&exporter.destination, folder);
    exporter.result.complete =
        !exporter.destination.error &&
        (view == VIEW_FULL || survey_run(&(struct survey){selection->units, selection->unit_count,
                                                          NULL, visit, &exporter}));
    for (size_t i = 0; view == VIEW_FULL && i < groups.count; i++)
        export_texts(&exporter, &groups.items[i]);
    for (int pass = 0; view != VIEW_FULL && pass < 2 && !exporter.destination.error; pass++) {
        exporter.writes = pass == 1;
        for (size_t i = 0; i < groups.count; i++) {
            if (!groups_has_marked(&groups.items[i], exporter.unanswered))
                export_group(&exporter, &groups.items[i]);
            else if (exporter.writes)
                diag_warn("%s was not exported", groups.items[i].label);
        }
    }
    exporter.result.error = destination_close(&exporter.destination);
    free(exporter.unanswered);
    free(exporter.embeddings);
    return exporter.result;
}
