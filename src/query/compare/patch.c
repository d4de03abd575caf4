#include "query/compare/patch.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/tether.h"
#include "base/text.h"
#include "query/compare/artifacts.h"
#include "query/compare/hidden.h"
#include "record/folder.h"
#include "record/inputs.h"
#include "record/load.h"
#include "record/roster.h"
#include "run/repeat.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A recorded run that is repeated aside, for a side of a match that no record can stand for. */
struct rebuild {
    struct match *match;
    const struct config *config; /* whose run it is */
    const struct base *base;     /* NULL for the tree now */
    const char *out;             /* the output folder to write */
};

struct planner {
    struct patch *patch;
    const struct selection *selection;
    struct map bases;     /* by the top of a checkout */
    struct roster roster; /* of the sweeps, by the revision's lists */
    const char *kept;     /* the output folder for builds of the revision */
    struct rebuild *rebuilds;
    size_t rebuild_count;
    struct jobs jobs;
};

/* The run may be made in a child process, so what it says is left in a file. */
static char *message_path(const struct planner *planner, size_t index)
{
    return mem_format("%s/%zu.said", planner->patch->folder, index);
}

/* Beside a kept base is a digest of the run that it repeats. */
static char *key_path(const struct rebuild *rebuild)
{
    return mem_format("%s/.gmpp/%s.repeats", rebuild->out, rebuild->config->name);
}

/* A variable that the build does not name is recorded by a bare word. */
static struct digest_name key_of(const struct config *config)
{
    struct buf text = {0};

    buf_format(&text, "%s\n%s\n%s", config->tree, strvec_join(&config->request, "\n"),
               strvec_join(&config->image.stamps, "\n"));
    for (char **entry = config->environment.items; entry && *entry; entry++)
        if (strpbrk(*entry, "= ") && !text_after(*entry, "GMPP_"))
            buf_format(&text, "\n%s", *entry);
    const struct digest key = digest_bytes(text.data, text.length);
    buf_free(&text);
    return digest_name(key);
}

static bool run_one(size_t index, void *context)
{
    const struct planner *const planner = context;
    const struct rebuild *const rebuild = &planner->rebuilds[index];
    const struct revision *const revision = rebuild->base ? &rebuild->base->revision : NULL;
    const struct repeat how = {
        .out = rebuild->out,
        .revision = revision ? mem_format("%s:%s", revision->commit, revision->top) : NULL,
        .jobs = &planner->jobs};

    unlink(key_path(rebuild));
    const char *const said = repeat_config(rebuild->config, &how);
    if (!said && revision)
        fs_write_file(key_path(rebuild), key_of(rebuild->config).text, DIGEST_TEXT_BYTES - 1);
    return !said || fs_write_file(message_path(planner, index), said, strlen(said));
}

/* Returns what an incomplete run said, to free, or NULL. The words that name the run's log are
 * left out, since that may be gone. */
static char *read_message(const struct planner *planner, size_t index)
{
    struct buf said = {0};

    if (!buf_read_file(&said, message_path(planner, index)))
        return NULL;
    char *const text = buf_take(&said);
    char *const aside = strstr(text, " (the build's output is in ");
    if (aside)
        *aside = '\0';
    for (char *end; (end = strrchr(text, '\n')) && (!end[1] || strstr(end, "output is in "));)
        *end = '\0';
    return text;
}

/* A folder of kept bases may still hold another commit's record. */
static const struct config *load(const struct rebuild *rebuild, const char *suffix)
{
    struct config *const config = mem_alloc(1, sizeof *config);
    const char *const name = mem_format("%s%s", rebuild->config->name, suffix);

    if (!fs_holds(rebuild->out, name) || load_config(rebuild->out, name, config))
        return NULL;
    config->name = rebuild->config->name;
    config->as_recorded = true;
    if (!rebuild->base ||
        (config->commit && text_is(config->commit, rebuild->base->revision.commit)))
        return config;
    load_release(config);
    return NULL;
}

/* Returns the complete record that an earlier rebuild left, if that is of the same commit, run and
 * stamps; or NULL. */
static const struct config *load_kept(const struct rebuild *rebuild)
{
    struct buf key = {0};
    const bool is_kept =
        buf_read_file(&key, key_path(rebuild)) && text_is(key.data, key_of(rebuild->config).text);

    buf_free(&key);
    return is_kept ? load(rebuild, "") : NULL;
}

static char *open_base(struct planner *planner, const struct config *config, struct match *match)
{
    const struct patch *const patch = planner->patch;
    const char *const top = revision_top(config);

    if (!top)
        return revision_why_no_top(config);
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

static void plan_now(struct planner *planner, struct match *match, const struct config *config)
{
    *MEM_APPEND(planner->rebuilds, planner->rebuild_count) =
        (struct rebuild){match, config, .out = path_join(planner->patch->folder, "now")};
}

/* Returns the resolved path of the list of boards that a word of a record's request names, to free;
 * NULL if it names none. */
static char *list_path(const struct config *config, const char *word)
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
        const char *const list = list_path(config, word);
        const char *const old = list ? map_get(&base->elsewhere, list) : NULL;
        strvec_adopt(&then.request, old ? mem_format("%.*s@%s", (int)strcspn(word, "@"), word, old)
                                        : mem_strdup(word));
    }
    return roster_add(&planner->roster, &then);
}

static void plan_base(struct planner *planner, struct match *match, const struct config *config)
{
    const struct strvec *const excluded = planner->patch->excluded;
    const struct rebuild rebuild = {match, config, match->base, planner->kept};

    if (!was_listed(planner, config, match->base))
        match->novelty = "it is new in the list of boards";
    if (match->novelty || standing_at(config, match->base, excluded, &match->sides[0]))
        return;
    const struct config *const kept = load_kept(&rebuild);
    if (!kept || !standing_at(kept, match->base, excluded, &match->sides[0]))
        *MEM_APPEND(planner->rebuilds, planner->rebuild_count) = rebuild;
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

static void take_result(const struct planner *planner, size_t index)
{
    const struct rebuild *const rebuild = &planner->rebuilds[index];
    struct match *const match = rebuild->match;
    const int side = rebuild->base ? 0 : 1;
    const char *const said = read_message(planner, index);
    const struct config *result = said ? load(rebuild, FOLDER_INCOMPLETE) : NULL;

    if (!result)
        result = load(rebuild, "");
    if (result)
        sides_replace(&match->sides[side], result, true);
    if (result && !said)
        return;
    char *const how = mem_format("%s%s %s", rebuild->base ? "at " : "in the tree now",
                                 rebuild->base ? planner->patch->revision : "",
                                 result ? "is incomplete" : "failed");
    strvec_adopt(&planner->patch->problems,
                 mem_format("the build of '%s' %s:\n%s", rebuild->config->name, how,
                            said ? said : "its record cannot be read"));
    match->doubt = mem_format("its build %s", how);
    match->lacks[side] = !result;
    free(how);
}

/* Does them side by side. False if one was stopped. */
static bool rebuild_all(struct planner *planner)
{
    jobs_open(&planner->jobs, 0);
    if (!jobs_each(&planner->jobs, planner->rebuild_count, run_one, planner))
        return false;
    for (size_t i = 0; i < planner->rebuild_count; i++)
        take_result(planner, i);
    return true;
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
    tether_remove_at_end(patch->folder);
    char *const error = plan(&planner);
    if (error)
        return error;
    if (planner.rebuild_count > 0 && !rebuild_all(&planner))
        return mem_strdup("a build was stopped, or the temporary folder is full");
    for (size_t i = 0; i < patch->match_count; i++)
        settle(patch, &patch->matches[i]);
    hidden_doubt(patch->matches, patch->match_count, patch->excluded, patch->folder);
    free(planner.rebuilds);
    return NULL;
}

void patch_close(struct patch *patch)
{
    fs_remove_tree(patch->folder);
    free(patch->folder);
    patch->folder = NULL;
}
