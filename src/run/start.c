#include "run/start.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "record/load.h"
#include "record/sweep.h"
#include "run/builder.h"
#include "run/compile_db.h"
#include "run/owners.h"
#include "run/run.h"
#include "run/setup.h"
#include "run/summary.h"

#include <stdlib.h>
#include <string.h>

static void check_not_given(const struct request *request)
{
    for (size_t e = 0; e < request->each.count; e++) {
        const char *const word = request->each.items[e];
        const size_t length = strcspn(word, "=");
        for (size_t w = 0; w < request->make_words.count; w++)
            if (strncmp(word, request->make_words.items[w], length + 1) == 0)
                diag_fatal("%.*s is given both by --each and to make", (int)length, word);
    }
}

/* A variable that is misspelt, or that the build sets for itself, would give one board many names.
 */
static void warn_of_idle(const struct sweep *sweep, const struct request *request)
{
    struct strvec idle = {0};

    sweep_find_idle(sweep, path_resolve(request->out), &idle);
    for (size_t i = 0; i < idle.count; i++)
        diag_warn("%s made no difference to any unit; check that the build %s", idle.items[i],
                  request->build ? "takes it from the environment" : "uses that name");
    strvec_free(&idle);
}

/* Tells whether most units of the second board are the first one's too. */
static bool are_alike(const struct sweep *sweep, const char *out)
{
    struct map keys = {0};
    size_t shared = 0, count = 0;

    for (size_t b = 0; b < 2; b++) {
        const struct config *const board = load_glance(out, sweep->boards[b].name);
        count = board->unit_count;
        for (size_t i = 0; i < count; i++)
            shared += !map_add(&keys, digest_name(board->units[i].key).text);
    }
    map_free(&keys);
    return shared * 2 >= count;
}

static struct running start_board(const struct board *board, struct request *request,
                                  const char *tree)
{
    const struct repeat how = {request->out, NULL, &request->jobs, request->explains,
                               request->verbose};
    struct config config = {.name = board->name, .tree = mem_strdup(tree)};

    request->board = board->settings;
    repeat_record(request, &config);
    return repeat_start(&config, &how);
}

/* Boards take turns, so that each can reuse the units of those before. If the first two show that
 * there is little to reuse, the rest go two at a time, and fill each other's serial stretches. */
static struct summary run_boards(const struct sweep *sweep, struct request *request,
                                 const char *tree)
{
    const bool may_overlap = sweep->count > 3 && request->isolation != ISOLATION_NONE &&
                             request->allowed.count == 0 && !request->verbose;
    struct summary summary = {0};
    struct running now, next = {0};
    bool overlaps = false;
    char token = 0;

    for (size_t i = 0; i < sweep->count; i++)
        summary_expect(&summary, sweep->boards[i].name);
    for (size_t i = 0; i < sweep->count; i++) {
        const bool was_started = overlaps;
        if (i == 2 && may_overlap && !are_alike(sweep, path_resolve(request->out)))
            overlaps = jobs_take(&request->jobs, &token);
        summary_begin(&summary, sweep->boards[i].name);
        now = was_started ? next : start_board(&sweep->boards[i], request, tree);
        if (overlaps && i + 1 < sweep->count)
            next = start_board(&sweep->boards[i + 1], request, tree);
        else if (overlaps)
            jobs_give(&request->jobs, token);
        summary_report(&summary, sweep->boards[i].name, repeat_finish(now), NULL);
    }
    return summary;
}

static int run_sweep(struct request *request, struct strvec *names)
{
    char *const tree = setup_tree(request);
    struct strvec boards = {0};
    struct sweep sweep;

    const char *const fault = sweep_expand(&sweep, &request->each, ".", request->config);
    if (fault)
        diag_fatal("%s", fault);
    /* What every board would refuse is refused once. */
    check_not_given(request);
    builder_choose(request, tree);
    free(setup_compilers(request));
    for (size_t i = 0; i < sweep.count; i++)
        strvec_add(&boards, sweep.boards[i].name);
    struct summary summary = run_boards(&sweep, request, tree);
    struct comparison found = owners_compare(path_resolve(request->out), &boards);
    if (found.builds) {
        diag_warn("starting again, because a build for one of the boards left %s", found.builds);
        summary = run_boards(&sweep, request, tree);
        found = owners_compare(path_resolve(request->out), &boards);
    }
    strvec_add_all(names, boards.items);
    if (summary.failed.count == 0 && !found.contested)
        warn_of_idle(&sweep, request);
    const int status = summary_finish(&summary);
    return owners_object(path_resolve(request->out), &boards, found.contested) ? STATUS_FAILED
                                                                               : status;
}

int start_run(struct request *request, struct strvec *names)
{
    size_t count;

    if (request->each.count > 0 && request->board.count == 0)
        return run_sweep(request, names);
    strvec_add(names, request->config);
    if (!request->from)
        return run_make(request);
    strvec_adopt(&request->files, fs_is_folder(request->from)
                                      ? path_join(request->from, "compile_commands.json")
                                      : mem_strdup(request->from));
    const struct direct_command *const commands = compile_db_read(request->from, &count);
    return direct_run(request, commands, count);
}
