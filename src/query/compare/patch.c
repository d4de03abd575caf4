#include "query/compare/patch.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "record/fresh.h"
#include "run/repeat.h"
#include "run/sandbox/revision.h"

#include <stdlib.h>
#include <string.h>

/* One configuration's run, done again for one side. */
struct rebuild {
    struct side *side;
    char *commit; /* NULL for the tree now */
    char *out;
};

struct rebuilds {
    struct rebuild *items;
    size_t count;
    struct jobs jobs;
};

/* The run may be made in a child process, so what it says is left in a file. */
static char *message_path(const struct rebuild *rebuild)
{
    return mem_format("%s/%s.said", rebuild->out, rebuild->side->config->name);
}

static bool run_one(size_t index, void *context)
{
    const struct rebuilds *const rebuilds = context;
    const struct rebuild *const rebuild = &rebuilds->items[index];
    char *const said =
        repeat_config(rebuild->side->config, &(struct repeat){.out = rebuild->out,
                                                              .revision = rebuild->commit,
                                                              .jobs = &rebuilds->jobs});
    char *const path = message_path(rebuild);
    const bool fine = !said || (fs_make_parents(path) && fs_write_file(path, said, strlen(said)));

    free(path);
    free(said);
    return fine;
}

/* Returns what an incomplete run said, to free, or NULL. The words that name the run's log are
 * left out, since that will be gone. */
static char *read_message(const struct rebuild *rebuild)
{
    char *const path = message_path(rebuild);
    struct buf said = {0};
    const bool is_there = buf_read_file(&said, path);

    free(path);
    if (!is_there)
        return NULL;
    char *const text = buf_take(&said);
    char *const aside = strstr(text, " (the build's output is in ");
    if (aside)
        *aside = '\0';
    for (char *end; (end = strrchr(text, '\n')) && (!end[1] || strstr(end, "output is in "));)
        *end = '\0';
    return text;
}

/* Puts a run's results in the place of its side. Returns NULL, or a message to free. */
static char *take_results(struct patch *patch, const struct rebuild *rebuild, const char *revision)
{
    struct side *const side = rebuild->side;
    struct choice choice = {
        .out = rebuild->out, .as_recorded = true, .takes_failed = true, .ignores_build = true};
    struct selection results;
    char *const said = read_message(rebuild);

    strvec_add(&choice.configs, side->config->name);
    char *const error = selection_load(&results, &choice);
    const bool is_usable = !error && results.config_count == 1;
    char *problem = NULL;
    if (!is_usable || said)
        problem =
            mem_format("the build of '%s' %s%s %s:\n%s", side->config->name,
                       rebuild->commit ? "at " : "in the tree now", rebuild->commit ? revision : "",
                       is_usable ? "is incomplete" : "failed",
                       said    ? said
                       : error ? error
                               : "no unit");
    if (is_usable) {
        struct side recorded = *side;
        *side = sides_of_config(results.configs[0], &recorded.targets, true);
        strvec_free(&recorded.targets);
        free(recorded.units);
    }
    if (is_usable && problem)
        strvec_adopt(&patch->problems, problem);
    strvec_free(&choice.configs);
    free(said);
    free(error);
    return is_usable ? NULL : problem;
}

/* Every revision is resolved here, so that a wrong one costs no work. */
static char *plan(struct patch *patch, const struct selection *selection, const char *revision,
                  struct rebuilds *rebuilds)
{
    for (size_t i = 0; i < selection->config_count; i++) {
        const struct config *const config = selection->configs[i];
        struct side *const sides = patch->matches[patch->match_count++].sides;
        const char *why;
        if (!fs_is_folder(config->tree))
            return mem_format("there is no tree to compare '%s' with: %s is gone", config->name,
                              config->tree);
        char *const commit = revision ? revision_resolve(config->tree, revision, &why) : NULL;
        if (revision && !commit)
            return mem_strdup(why);
        sides[0] = sides_of_config(config, &selection->targets, true);
        sides[1] = sides_of_config(config, &selection->targets, selection->as_recorded);
        if (commit)
            *MEM_APPEND(rebuilds->items, rebuilds->count) =
                (struct rebuild){&sides[0], commit, NULL};
        if (commit && !patch->commit)
            patch->commit = mem_strdup(commit);
        char *const change = selection->as_recorded ? NULL : fresh_build_change(config);
        if (change)
            MEM_APPEND(rebuilds->items, rebuilds->count)->side = &sides[1];
        free(change);
    }
    return NULL;
}

char *patch_open(struct patch *patch, const struct selection *selection, const char *revision)
{
    struct rebuilds rebuilds = {0};

    *patch = (struct patch){.matches = mem_alloc(selection->config_count, sizeof(struct match))};
    char *error = plan(patch, selection, revision, &rebuilds);
    if (!error && rebuilds.count > 0) {
        patch->folder = fs_make_temporary();
        for (size_t i = 0; i < rebuilds.count; i++)
            rebuilds.items[i].out =
                path_join(patch->folder, rebuilds.items[i].commit ? "before" : "now");
        jobs_open(&rebuilds.jobs, 0);
        if (!jobs_each(&rebuilds.jobs, rebuilds.count, run_one, &rebuilds))
            error = mem_strdup("a build was stopped, or the temporary folder is full");
    }
    for (size_t i = 0; i < rebuilds.count; i++) {
        if (!error)
            error = take_results(patch, &rebuilds.items[i], revision);
        free(rebuilds.items[i].commit);
        free(rebuilds.items[i].out);
    }
    free(rebuilds.items);
    return error;
}

void patch_close(struct patch *patch)
{
    if (patch->folder)
        fs_remove_tree(patch->folder);
    free(patch->folder);
    patch->folder = NULL;
}
