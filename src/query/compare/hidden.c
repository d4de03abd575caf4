#include "query/compare/hidden.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/language.h"
#include "query/compare/standing.h"
#include "query/project.h"
#include "record/inputs.h"
#include "record/names.h"
#include "record/roster.h"

#include <stdlib.h>

struct search {
    const struct match *matches;
    size_t match_count;
    const struct strvec *excluded;
    const char *folder;
    struct map followed; /* the files whose changes are seen, for some board */
    struct map touched;  /* by what a record tells of its checkout */
};

/* The files of a patch. */
struct touched {
    struct map paths;
    const char *why; /* they are not known */
};

static void add_followed(struct search *search, const struct config *config)
{
    struct strvec lists = {0};

    for (size_t i = 0; i < config->file_count; i++)
        map_add(&search->followed, config->files[i].path);
    for (size_t i = 0; i < config->image.artifact_count; i++) {
        const struct artifact *const artifact = &config->image.artifacts[i];
        for (size_t n = 0; n < artifact->ingredient_count && artifact->kind != ARTIFACT_WRITTEN;
             n++)
            map_add(&search->followed, artifact->ingredients[n].path);
    }
    roster_list_files(config, &lists);
    for (size_t i = 0; i < lists.count; i++)
        map_adopt(&search->followed, path_resolve(lists.items[i]));
    strvec_free(&lists);
}

/* The files that differ from the record's commit in another way than they did at the run. */
static void find_since_run(const char *folder, const struct config *config, const char *top,
                           struct touched *touched)
{
    struct revision revision;
    struct map edits = {0};

    if ((touched->why = revision_open(&revision, top, config->commit, config->tree,
                                      mem_format("%s/run-%s", folder, config->commit))))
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
    struct map_entry *const entry =
        map_adopt(&search->touched, mem_format("%s\n%s\n%s", top ? top : "",
                                               recorded->commit ? recorded->commit : "", edits));

    free(edits);
    if (entry->value)
        return entry->value;
    struct touched *const touched = entry->value = mem_alloc(1, sizeof *touched);
    if (match->base)
        touched->paths = match->base->revision.changes;
    else if (top && recorded->commit)
        find_since_run(search->folder, recorded, top, touched);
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
           !project_excludes(search->excluded, config, path) &&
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

/* Returns the name of a file outside git that one side goes by, and that is no part of the patch;
 * or NULL. If the recorded build did not write it, what it is made from is not among the inputs. */
static const char *find_carried(struct search *search, const struct match *match, int side)
{
    const struct config *const record = match->sides[side].config, *const now =
                                                                       match->sides[1].config;

    for (size_t i = 0; i < record->carried_count; i++) {
        const struct carried_file *const file = &record->carried[i];
        if (!(file->owner == CARRIED_BUILDS && inputs_was_written(record, file->path)) &&
            !project_excludes(search->excluded, now, file->path) &&
            !map_find(&touched_for(search, match)->paths, file->path))
            return names_of(now, file->path);
    }
    return NULL;
}

static char *find_doubt(struct search *search, const struct match *match)
{
    const struct config *const config = match->sides[1].config;
    const char *carried = is_from_database(config) ? "its compilation database" : NULL;

    for (int side = 1; side >= 0 && !carried; side--)
        carried = find_carried(search, match, side);
    if (!carried)
        return NULL;
    const struct touched *const touched = touched_for(search, match);
    if (touched->why)
        return mem_format("%s may hide a change, and what has changed is not known, since %s",
                          carried, touched->why);
    if (search->followed.count == 0)
        for (size_t i = 0; i < 2 * search->match_count; i++)
            add_followed(search, search->matches[i / 2].sides[i % 2].config);
    for (size_t i = 0; i < touched->paths.count; i++)
        if (may_be_origin(search, config, touched->paths.entries[i].key))
            return doubt_of(config, carried, names_of(config, touched->paths.entries[i].key));
    return NULL;
}

void hidden_doubt(struct match *matches, size_t count, const struct strvec *excluded,
                  const char *folder)
{
    struct search search = {matches, count, excluded, .folder = folder};

    for (size_t i = 0; i < count; i++)
        if (!matches[i].doubt && !matches[i].novelty)
            matches[i].doubt = find_doubt(&search, &matches[i]);
    map_free(&search.followed);
    map_free_all(&search.touched);
}
