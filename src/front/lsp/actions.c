/* The boards to choose from, the code actions, and the commands behind those. */
#include "front/lsp/job.h"

#include "base/fs.h"
#include "base/home.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "front/lsp/position.h"
#include "front/lsp/spot.h"
#include "query/render/active.h"
#include "record/names.h"

#include <stdlib.h>
#include <unistd.h>

enum action { ACTION_HOW, ACTION_STEPS, ACTION_EXPANDED, ACTION_UPDATE };

static const struct command {
    const char *name, *title;
    const char *words; /* of gmpp's own command */
    int (*run)(int, char **);
    const char *suffix; /* of the file that shows what it printed */
    bool takes_line, takes_board;
} commands[] = {
    [ACTION_HOW] = {"gmpp.how", "How do I make this live?", "why --how", cmd_why, ".how.txt", true,
                    true},
    [ACTION_STEPS] = {"gmpp.steps", "Show the steps of this line's expansion", "expand", cmd_expand,
                      ".steps.txt", true, false},
    [ACTION_EXPANDED] = {"gmpp.expanded", "Show the file expanded", "show", cmd_show, ".i", false,
                         true},
    [ACTION_UPDATE] = {.name = "gmpp.update", .title = "Run gmpp update"},
};

const struct strvec *job_command_names(void)
{
    static struct strvec names;

    while (names.count < COUNT_OF(commands))
        strvec_add(&names, commands[names.count].name);
    return &names;
}

static json_t *board_json(const struct group *board)
{
    char *const name =
        names_confined(board->config, board->target ? board->target : GROUPS_NO_TARGET);
    char *const folder = mem_format("%s/editors/%s", board->config->folder, name);
    json_t *const json =
        json_pack("{so so so so}", "label", json_text(board->label), "config",
                  json_text(board->config->name), "target", json_text(board->target), "database",
                  json_text(fs_is_folder(folder) ? folder : NULL));

    free(name);
    free(folder);
    return json;
}

json_t *job_status(struct job *job)
{
    const struct fleet *const all = study_fleet(job->workspace, true);
    const struct fleet *const own = study_fleet(job->workspace, false);
    const char *const problem = own->error       ? own->error
                                : own->staleness ? own->staleness
                                : all->error     ? all->error
                                                 : all->staleness;
    json_t *const boards = json_array(), *const chosen = json_array();

    for (size_t i = 0; i < all->boards.count; i++) {
        json_array_append_new(boards, board_json(&all->boards.items[i]));
        if (all->is_chosen[i])
            json_array_append(chosen, json_array_get(boards, i));
    }
    if (!problem && own->selection.warnings.count > 0)
        job->notice = strvec_join(&own->selection.warnings, "\n");
    return json_pack("{so so so}", "boards", boards, "chosen", chosen, "problem",
                     json_text(problem));
}

struct line_state {
    struct spot spot;
    bool *live; /* for each unit */
    bool is_read, is_reached, is_live, is_dimmed;
};

static void note_line(const struct visit *visit, void *context)
{
    struct line_state *const state = context;

    state->is_reached |= spot_reach(&state->spot, visit);
    state->live[visit->unit] |= active_is_live(
        visit->inclusion->taken, source_branch_at(state->spot.source, state->spot.line));
    state->is_live |= state->live[visit->unit];
}

static void offer(json_t *actions, const char *title, const char *command, json_t *argument)
{
    json_array_append_new(actions, json_pack("{so s{so ss s[o*]}}", "title", json_text(title),
                                             "command", "title", json_text(title), "command",
                                             command, "arguments", argument));
}

static void offer_board(json_t *actions, const struct fleet *fleet, const bool *live)
{
    const struct group *board = fleet->boards.items;

    while (!groups_has_marked(board, live))
        board++;
    char *const title = mem_format("Choose %s, which compiles this", board->label);
    offer(actions, title, "gmpp.chooseBoard", board_json(board));
    free(title);
}

static struct line_state state_of(const struct job *job, json_t *position, bool wants_all)
{
    const struct fleet *const fleet = study_fleet(job->workspace, wants_all);
    struct study *const study = study_of(fleet, job->document, TRACE_USUAL);
    struct line_state state = {{.position = position},
                               .live = mem_alloc(fleet->selection.unit_count, sizeof(bool))};

    study_each(study, note_line, &state);
    state.is_read = state.spot.source != NULL;
    state.is_dimmed = state.is_read && study_is_dimmed(study, state.live);
    spot_free(&state.spot);
    return state;
}

/* Editors ask whenever the cursor moves, so the other boards are traced only for a dimmed line. */
json_t *job_actions(struct job *job)
{
    json_t *const position = json_object_get(json_object_get(job->params, "range"), "start");
    json_t *const actions = json_array();

    /* These are of no kind, such as what is to be done on saving. */
    if (json_array_size(json_object_get(json_object_get(job->params, "context"), "only")) > 0)
        return actions;
    const struct fleet *const all = study_fleet(job->workspace, true);
    struct line_state state = state_of(job, position, false);
    bool is_offered[] = {[ACTION_EXPANDED] = state.is_read,
                         [ACTION_UPDATE] = all->staleness || all->selection.gaps.count > 0};
    if (!state.is_live) {
        free(state.live);
        state = state_of(job, position, true);
    }
    if (state.is_dimmed && state.is_live)
        offer_board(actions, all, state.live);
    is_offered[ACTION_HOW] = state.is_dimmed;
    is_offered[ACTION_STEPS] = state.is_reached;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (is_offered[i])
            offer(actions, commands[i].title, commands[i].name,
                  json_pack("{s{ss} sO}", "textDocument", "uri", job->document->uri, "position",
                            position));
    if (all->boards.count > 1)
        offer(actions, "Choose a board...", "gmpp.pickBoard", NULL);
    free(state.live);
    return actions;
}

static void add_option(struct strvec *argv, const char *name, const char *value)
{
    if (value) {
        strvec_add(argv, name);
        strvec_add(argv, value);
    }
}

/* A record is of what is saved, so the update is a program of its own, with no unsaved text. */
static json_t *update(const struct workspace *workspace)
{
    struct strvec argv = {0};
    struct buf text = {0};

    strvec_adopt(&argv, home_path("bin/gmpp"));
    strvec_add(&argv, "update");
    add_option(&argv, "-o", study_out(workspace));
    proc_capture(&(struct proc){.argv = argv.items}, &text, &text);
    return json_pack("{so}", "text", json_adopt(buf_take(&text)));
}

/* A command may exit from anywhere, and says why on stderr. */
static void capture(const struct command *command, struct strvec *argv, struct buf *text)
{
    const int sink = proc_open_sink();
    const pid_t child = fork();

    if (child < 0)
        diag_fatal("cannot start a process:");
    if (child == 0) {
        dup2(sink, STDOUT_FILENO);
        dup2(sink, STDERR_FILENO);
        optind = 0;
        exit(diag_finish(command->run((int)argv->count, argv->items)));
    }
    proc_wait(child);
    buf_add_text(text, "");
    proc_drain_sink(sink, text);
}

json_t *job_command(struct job *job)
{
    const struct workspace *const workspace = job->workspace;
    const struct command *command = commands;
    struct strvec argv = {0};
    struct buf text = {0};

    while (!text_is(command->name, json_string_at(job->params, "command")))
        command++;
    if (!command->run)
        return update(workspace);
    strvec_split(&argv, command->words, " ");
    add_option(&argv, "-o", study_out(workspace));
    add_option(&argv, "--config", command->takes_board ? workspace->config : NULL);
    add_option(&argv, "--target", command->takes_board ? workspace->target : NULL);
    char *const path = study_path(study_fleet(workspace, true), job->document);
    strvec_adopt(&argv, command->takes_line
                            ? mem_format("%s:%u", path,
                                         position_line(json_object_get(job->params, "position")))
                            : path);
    capture(command, &argv, &text);
    char *const name = mem_format("%s%s", path_base(job->document->path), command->suffix);
    return json_pack("{so so}", "text", json_text_n(text.data, text.length), "uri",
                     workspace_show(workspace, name, &text));
}
