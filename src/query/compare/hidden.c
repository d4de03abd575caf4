#include "query/compare/hidden.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/cc/language.h"
#include "query/project.h"
#include "record/inputs.h"
#include "record/names.h"

#include <stdlib.h>

/* The files of a patch. */
struct touched {
    struct map paths;
    const char *why; /* they are not known */
};

struct search {
    const struct patch *patch;
    struct map followed; /* the files whose changes are seen, for some board */
    struct map touched;  /* by what a record tells of its checkout */
};

static void add_followed(struct search *search, const struct config *config)
{
    for (size_t i = 0; i < config->file_count; i++)
        map_add(&search->followed, config->files[i].path);
    for (size_t i = 0; i < config->image.artifact_count; i++) {
        const struct artifact *const artifact = &config->image.artifacts[i];
        for (size_t n = 0; n < artifact->ingredient_count && artifact->kind != ARTIFACT_WRITTEN;
             n++)
            map_add(&search->followed, artifact->ingredients[n].path);
    }
    for (size_t i = 0; i < config->request.count; i++) {
        char *const list = patch_list_path(config, config->request.items[i]);
        if (list)
            map_add(&search->followed, list);
        free(list);
    }
}

/* The files that differ from the record's commit in another way than they did at the run. */
static void find_since_run(const struct patch *patch, const struct config *config, const char *top,
                           struct touched *touched)
{
    struct revision revision;
    struct map edits = {0};

    if ((touched->why = revision_open(&revision, top, config->commit, config->tree,
                                      mem_format("%s/run-%s", patch->folder, config->commit))))
        return;
    for (size_t i = 0; i < config->edits.count; i++) {
        const char *const path = config->edits.items[i] + DIGEST_TEXT_BYTES - 1;
        map_add(&edits, path);
        if (!text_is(revision_edit(path), config->edits.items[i]))
            map_add(&touched->paths, path);
    }
    for (size_t i = 0; i < revision.changes.count; i++)
        if (!map_find(&edits, revision.changes.entries[i].key))
            map_add(&touched->paths, revision.changes.entries[i].key);
    map_free(&edits);
}

static const struct touched *touched_for(struct search *search, const struct match *match)
{
    const struct config *const recorded = match->sides[0].config;
    const char *const top = revision_top(match->sides[1].config);
    char *const edits = strvec_join(&recorded->edits, "\n");
    char *const key =
        mem_format("%s\n%s\n%s", top ? top : "", recorded->commit ? recorded->commit : "", edits);
    struct map_entry *const entry = map_enter(&search->touched, key);

    free(edits);
    free(key);
    if (entry->value)
        return entry->value;
    struct touched *const touched = entry->value = mem_alloc(1, sizeof *touched);
    if (match->base)
        touched->paths = match->base->revision.changes;
    else if (top && recorded->commit)
        find_since_run(search->patch, recorded, top, touched);
    return touched;
}

/* A compilation database tells nothing of assembly and links. */
static bool is_from_database(const struct config *config)
{
    for (char **word = config->request.items; word && *word && !text_is(*word, "--"); word++)
        if (text_after(*word, "--from="))
            return true;
    return false;
}

/* A shell makes an empty file for our output before we start. */
static bool may_be_origin(const struct search *search, const struct config *config,
                          const char *path)
{
    struct stat status;
    const struct language *const language = language_of_file(path);

    return (!language || (!language->preprocessed && is_from_database(config))) &&
           !map_find(&search->followed, path) &&
           !project_excludes(search->patch->excluded, config, path) &&
           !(stat(path, &status) == 0 && status.st_size == 0);
}

static char *doubt_of(const struct config *config, const char *carried, const char *changed)
{
    return is_from_database(config)
               ? mem_format("%s does not tell what %s is for; record the build itself, or "
                            "--exclude that file",
                            carried, changed)
               : mem_format("%s is not in git, and may hide the change to %s; make it inside "
                            "--build, or --exclude one of the two",
                            carried, changed);
}

static char *find_doubt(struct search *search, const struct match *match)
{
    const struct config *const config = match->sides[1].config, *const old = match->sides[0].config;
    const struct touched *touched = NULL;
    const char *carried = NULL;

    for (size_t i = 0; i < config->carried_count + old->carried_count && !carried; i++) {
        const struct carried_file *const file = i < config->carried_count
                                                    ? &config->carried[i]
                                                    : &old->carried[i - config->carried_count];
        /* If the recorded build did not write it, what it is made from is not among the inputs. */
        if ((file->owner == CARRIED_BUILDS &&
             inputs_was_written(i < config->carried_count ? config : old, file->path)) ||
            project_excludes(search->patch->excluded, config, file->path))
            continue;
        if (!touched)
            touched = touched_for(search, match);
        if (!map_find(&touched->paths, file->path))
            carried = names_of(config, file->path);
    }
    if (is_from_database(config)) {
        touched = touched_for(search, match);
        carried = "its compilation database";
    }
    for (size_t i = 0, known = search->followed.count;
         carried && known == 0 && i < 2 * search->patch->match_count; i++)
        add_followed(search, search->patch->matches[i / 2].sides[i % 2].config);
    if (carried && touched->why)
        return mem_format("%s may hide a change, and what has changed is not known, since %s",
                          carried, touched->why);
    for (size_t i = 0; carried && i < touched->paths.count; i++)
        if (may_be_origin(search, config, touched->paths.entries[i].key))
            return doubt_of(config, carried, names_of(config, touched->paths.entries[i].key));
    return NULL;
}

void hidden_find(const struct patch *patch)
{
    struct search search = {.patch = patch};

    for (size_t i = 0; i < patch->match_count; i++)
        if (!patch->matches[i].doubt && !patch->matches[i].novelty)
            patch->matches[i].doubt = find_doubt(&search, &patch->matches[i]);
    map_free(&search.followed);
    map_free_all(&search.touched);
}
