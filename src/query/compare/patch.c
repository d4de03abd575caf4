#include "query/compare/patch.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "query/compare/artifacts.h"
#include "query/compare/hidden.h"
#include "query/compare/rebuild.h"
#include "record/folder.h"
#include "record/roster.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct planner {
    struct patch *patch;
    const struct selection *selection;
    struct map bases;     /* by the top of a checkout */
    struct roster roster; /* of the sweeps, by the revision's lists */
    const char *kept;     /* the output folder for builds of the revision */
    struct rebuild *rebuilds;
    size_t rebuild_count;
    struct match **matches; /* of each rebuild */
};

static char *open_base(struct planner *planner, const struct config *config, struct match *match)
{
    const struct patch *const patch = planner->patch;
    const char *const top = revision_top(config);

    if (!top)
        return mem_format("%s is not in a git checkout that can be read", config->tree);
    struct map_entry *const entry = map_enter(&planner->bases, top);
    const char *why = NULL;
    if (!entry->value) {
        const char *const folder = mem_format("%s/base-%zu", patch->folder, planner->bases.count);
        struct base *const base = entry->value = mem_alloc(1, sizeof *base);
        why = revision_open(&base->revision, top, patch->revision, config->tree, folder);
        why = why ? why : standing_unpack(base, path_join(folder, "files"));
    }
    match->base = entry->value;
    return why ? mem_strdup(why) : NULL;
}

static void add_rebuild(struct planner *planner, struct match *match, struct rebuild rebuild)
{
    size_t count = planner->rebuild_count;

    *MEM_APPEND(planner->matches, count) = match;
    *MEM_APPEND(planner->rebuilds, planner->rebuild_count) = rebuild;
}

static void plan_now(struct planner *planner, struct match *match, const struct config *config)
{
    add_rebuild(planner, match,
                (struct rebuild){config, .out = path_join(planner->patch->folder, "now")});
}

char *patch_list_path(const struct config *config, const char *word)
{
    const char *const each = text_after(word, "--each=");
    const char *const file = each && strchr(each, '=') ? text_after(strchr(each, '='), "=@") : NULL;

    return file ? path_resolve(path_join(path_join(config->tree, *config->request.items), file))
                : NULL;
}

/* Holds a board against its sweep's lists as the base has them. */
static bool was_listed(struct planner *planner, const struct config *config,
                       const struct base *base)
{
    struct config then = *config;

    then.request = (struct strvec){0};
    for (size_t i = 0; i < config->request.count; i++) {
        const char *const word = config->request.items[i];
        const char *const list = patch_list_path(config, word);
        const char *const old = list ? map_get(&base->elsewhere, list) : NULL;
        strvec_adopt(&then.request, old ? mem_format("%.*s@%s", (int)strcspn(word, "@"), word, old)
                                        : mem_strdup(word));
    }
    return roster_add(&planner->roster, &then);
}

static void plan_base(struct planner *planner, struct match *match, const struct config *config)
{
    const struct strvec *const excluded = planner->patch->excluded;
    const struct rebuild rebuild = {config, match->base, .out = planner->kept};

    if (!was_listed(planner, config, match->base))
        match->novelty = "it is new in the list of boards";
    if (match->novelty || standing_at(config, match->base, excluded, &match->sides[0]))
        return;
    const struct config *const kept = rebuild_kept(&rebuild);
    if (!kept || !standing_at(kept, match->base, excluded, &match->sides[0]))
        add_rebuild(planner, match, rebuild);
}

static struct match *add_match(struct planner *planner, const struct config *config)
{
    const struct strvec *const targets = selection_targets(planner->selection, config);
    struct match *const match = &planner->patch->matches[planner->patch->match_count++];

    match->sides[0] = sides_of_config(config, targets, true);
    match->sides[1] = sides_of_config(config, targets, planner->selection->as_recorded);
    return match;
}

static char *plan_recorded(struct planner *planner, const struct config *config)
{
    struct match *const match = add_match(planner, config);

    if (!fs_is_folder(config->tree))
        return mem_format("there is no tree to compare '%s' with: %s is gone", config->name,
                          config->tree);
    char *const error = planner->patch->revision ? open_base(planner, config, match) : NULL;
    if (error)
        return error;
    if (match->base)
        plan_base(planner, match, config);
    if (match->novelty && planner->patch->is_quick)
        return NULL;
    /* An old record lacks what a new build of the base would be set against. */
    if (!planner->selection->as_recorded &&
        (!standing_now(config, planner->patch->excluded) ||
         (match->base && (!config->image.is_known || config->problems.count > 0))))
        plan_now(planner, match, config);
    return NULL;
}

static void plan_missing(struct planner *planner, const struct config *board)
{
    struct match *const match = add_match(planner, board);

    if (fs_holds(planner->selection->out, mem_format("%s" FOLDER_FAILED_LOG, board->name)))
        match->doubt = "its last run failed, so it has no record";
    else
        match->novelty = "it is in the list of boards, and not in the record";
    if (match->novelty && !planner->patch->is_quick && !planner->selection->as_recorded)
        plan_now(planner, match, board);
}

/* Tells whether a board's build goes by a file that the base lacks. */
static bool needs_new_file(const struct config *config, const struct base *base)
{
    for (size_t i = 0; i < config->input_count; i++) {
        const enum revision_change *const change =
            map_get(&base->revision.changes, config->inputs[i].path);
        if (change && *change == REVISION_ADDED)
            return true;
    }
    return false;
}

static void take_result(struct patch *patch, struct match *match, const struct rebuild *rebuild)
{
    const int side = rebuild->base ? 0 : 1;

    if (rebuild->result)
        sides_replace(&match->sides[side], rebuild->result, true);
    if (!rebuild->said)
        return;
    char *const how = mem_format("%s%s %s", rebuild->base ? "at " : "in the tree now",
                                 rebuild->base ? patch->revision : "",
                                 rebuild->result ? "is incomplete" : "failed");
    strvec_adopt(&patch->problems, mem_format("the build of '%s' %s:\n%s", rebuild->config->name,
                                              how, rebuild->said));
    match->doubt = mem_format("its build %s", how);
    match->lacks[side] = !rebuild->result;
    free(how);
}

/* A board that has only one side is set against itself, so that its lines still count as tested. */
static void settle(const struct patch *patch, struct match *match)
{
    if (match->lacks[0] && !match->lacks[1] && needs_new_file(match->sides[1].config, match->base))
        match->novelty =
            mem_format("it does not build at %s, and reads a new file", patch->revision);
    if (match->lacks[1])
        match->sides[1].as_recorded = true;
    if (match->lacks[0] || match->lacks[1] || match->novelty) {
        match->sides[0] = match->sides[1];
        return;
    }
    if (match->sides[0].config->image.is_known && match->sides[1].config->image.is_known)
        artifacts_compare(match, patch->excluded);
    else if (!match->doubt)
        match->doubt = "an earlier gmpp made its record, which says nothing of links; use --since, "
                       "or run gmpp again on the tree before the patch";
}

static char *plan(struct planner *planner)
{
    const struct selection *const selection = planner->selection;
    const char *const own = path_join(selection->out, ".gmpp");
    char *error = selection->list_fault ? mem_strdup(selection->list_fault) : NULL;

    planner->kept = path_join(access(own, W_OK) == 0 ? own : planner->patch->folder, "since");
    for (size_t i = 0; i < selection->config_count && !error; i++)
        error = plan_recorded(planner, selection->configs[i]);
    for (size_t i = 0; i < selection->missing_count && !error; i++)
        plan_missing(planner, selection->missing[i]);
    return error;
}

char *patch_open(struct patch *patch, const struct selection *selection)
{
    struct planner planner = {patch, .selection = selection};

    patch->matches =
        mem_alloc(selection->config_count + selection->missing_count, sizeof *patch->matches);
    patch->folder = fs_make_temporary();
    char *const error = plan(&planner);
    if (error)
        return error;
    if (!rebuild_all(planner.rebuilds, planner.rebuild_count, patch->folder))
        return mem_strdup("a build was stopped, or the temporary folder is full");
    for (size_t i = 0; i < planner.rebuild_count; i++)
        take_result(patch, planner.matches[i], &planner.rebuilds[i]);
    for (size_t i = 0; i < patch->match_count; i++)
        settle(patch, &patch->matches[i]);
    hidden_find(patch);
    patch->base = patch->match_count > 0 ? patch->matches->base : NULL;
    free(planner.rebuilds);
    free(planner.matches);
    return NULL;
}

void patch_close(struct patch *patch)
{
    fs_remove_tree(patch->folder);
    free(patch->folder);
    patch->folder = NULL;
}
