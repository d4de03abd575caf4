/* gmpp lsp: the loop that hears the editor and the workers. It waits for nothing else. */
#include "base/fs.h"
#include "base/mem.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "front/lsp/agenda.h"
#include "front/lsp/client.h"
#include "front/lsp/position.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { SYNC_WHOLE_TEXT = 1 };

static const char all_boards[] = "All boards";

struct server {
    struct workspace workspace;
    struct agenda agenda;
    enum { STAGE_NEW, STAGE_SERVING, STAGE_SHUT_DOWN } stage;
    bool has_ended;
    json_int_t pick; /* the id of our question which board the user wants */
};

static json_t *initialize(struct server *server, const json_t *params)
{
    json_t *const commands = job_command_names();

    workspace_start(&server->workspace, params);
    server->stage = STAGE_SERVING;
    json_array_append_new(commands, json_string("gmpp.chooseBoard"));
    json_array_append_new(commands, json_string("gmpp.pickBoard"));
    return json_pack("{s{s{sb si sb} sb sb sb sb sb sb s{so}} s{ss ss}}", "capabilities",
                     "textDocumentSync", "openClose", true, "change", SYNC_WHOLE_TEXT, "save", true,
                     "hoverProvider", true, "definitionProvider", true, "referencesProvider", true,
                     "inlayHintProvider", true, "codeActionProvider", true,
                     "inactiveRegionsProvider", true, "executeCommandProvider", "commands",
                     commands, "serverInfo", "name", "gmpp", "version", GMPP_VERSION);
}

static void choose(struct server *server, const json_t *board)
{
    workspace_choose(&server->workspace, board);
    agenda_restart(&server->agenda);
}

static void ask_for_board(struct server *server)
{
    const json_t *const boards = json_object_get(server->agenda.status, "boards");
    json_t *const actions = json_pack("[{ss}]", "title", all_boards);

    for (size_t i = 0; i < json_array_size(boards); i++)
        json_array_append_new(
            actions, json_pack("{ss}", "title", message_text(json_array_get(boards, i), "label")));
    server->pick = client_ask("window/showMessageRequest",
                              json_pack("{si ss so}", "type", TONE_INFO, "message",
                                        "Which board should gmpp show?", "actions", actions));
}

static void hear_response(struct server *server, const json_t *response)
{
    const json_t *const boards = json_object_get(server->agenda.status, "boards");
    const char *const title = message_text(json_object_get(response, "result"), "title");

    if (!title || json_integer_value(json_object_get(response, "id")) != server->pick)
        return;
    if (text_is(title, all_boards))
        choose(server, NULL);
    for (size_t i = 0; i < json_array_size(boards); i++)
        if (text_is(title, message_text(json_array_get(boards, i), "label")))
            choose(server, json_array_get(boards, i));
}

static void queue(struct server *server, const json_t *id, const char *method, json_t *params)
{
    agenda_add(&server->agenda,
               json_pack("{sO ss so}", "id", id, "method", method, "params", params));
}

static bool is_command(const char *name)
{
    json_t *const names = job_command_names();
    bool is_known = false;

    for (size_t i = 0; i < json_array_size(names); i++)
        is_known |= text_is(name, json_string_value(json_array_get(names, i)));
    json_decref(names);
    return is_known;
}

static void execute(struct server *server, const json_t *id, const json_t *params)
{
    const char *const name = message_text(params, "command");
    const json_t *const argument = json_array_get(json_object_get(params, "arguments"), 0);

    if (name && text_is(name, "gmpp.chooseBoard")) {
        choose(server, argument);
        client_reply(id, json_null());
    } else if (name && text_is(name, "gmpp.pickBoard")) {
        ask_for_board(server);
        client_reply(id, json_null());
    } else if (!name || !is_command(name)) {
        client_refuse(id, ERROR_INVALID_PARAMS, "no such command");
    } else if (text_is(name, "gmpp.update")) {
        queue(server, id, "workspace/executeCommand", json_pack("{ss}", "command", name));
    } else if (workspace_document(&server->workspace, argument) &&
               position_is_sound(json_object_get(argument, "position"))) {
        json_t *const whole = json_deep_copy(argument);
        json_object_set_new(whole, "command", json_string(name));
        queue(server, id, "workspace/executeCommand", whole);
    } else {
        client_refuse(id, ERROR_INVALID_PARAMS, "the command needs a position in an open file");
    }
}

static bool has_place(const struct method *method, const json_t *params)
{
    const json_t *const range = json_object_get(params, "range");

    if (!message_text(json_object_get(params, "textDocument"), "uri"))
        return false;
    return method->asked == ASKED_AT_POSITION
               ? position_is_sound(json_object_get(params, "position"))
               : position_is_sound(json_object_get(range, "start")) &&
                     position_is_sound(json_object_get(range, "end"));
}

static void hear_request(struct server *server, const json_t *id, const char *name, json_t *params)
{
    const struct method *const method = worker_method(name);

    if (server->stage == STAGE_NEW && text_is(name, "initialize")) {
        client_reply(id, initialize(server, params));
    } else if (server->stage == STAGE_NEW) {
        client_refuse(id, ERROR_NOT_INITIALIZED, "initialize must come first");
    } else if (server->stage == STAGE_SHUT_DOWN || text_is(name, "initialize")) {
        client_refuse(id, ERROR_INVALID_REQUEST, "it is too late for that request");
    } else if (text_is(name, "shutdown")) {
        server->stage = STAGE_SHUT_DOWN;
        client_reply(id, json_null());
    } else if (!method || method->asked == ASKED_BY_SERVER) {
        client_refuse(id, ERROR_NO_METHOD, "no such method");
    } else if (method->lane == LANE_COMMAND) {
        execute(server, id, params);
    } else if (!has_place(method, params)) {
        client_refuse(id, ERROR_INVALID_PARAMS, "the request needs a document and a place in it");
    } else if (workspace_document(&server->workspace, params)) {
        queue(server, id, name, json_incref(params));
    } else {
        client_reply(id, json_null());
    }
}

static void hear_notification(struct server *server, const char *name, const json_t *params)
{
    struct workspace *const workspace = &server->workspace;
    struct document *document = workspace_document(workspace, params);

    if (text_is(name, "$/cancelRequest")) {
        agenda_cancel(&server->agenda, json_object_get(params, "id"));
        return;
    }
    if (text_among(name, "textDocument/didOpen textDocument/didChange")) {
        if (!(document = workspace_edit(workspace, params)))
            return;
        agenda_withdraw(&server->agenda, document);
        client_warn(document, json_array());
        server->agenda.needs_refresh |= workspace->document_count > 1;
    } else if (document && text_is(name, "textDocument/didClose")) {
        agenda_withdraw(&server->agenda, document);
        client_warn(document, json_array());
        client_dim(workspace, document, json_array());
        workspace_close(workspace, document);
        server->agenda.needs_refresh = true;
    } else if (!text_among(name, "initialized textDocument/didSave")) {
        return;
    }
    agenda_restart(&server->agenda);
}

static void hear(struct server *server, const json_t *message)
{
    const json_t *const id = json_object_get(message, "id");
    const char *const name = message_text(message, "method");
    json_t *const params = json_object_get(message, "params");
    const bool has_id = json_is_string(id) || json_is_number(id);

    if (name && has_id)
        hear_request(server, id, name, params);
    else if (name && !id && text_is(name, "exit"))
        server->has_ended = true;
    else if (name && !id && server->stage == STAGE_SERVING)
        hear_notification(server, name, params);
    else if (id && (json_object_get(message, "result") || json_object_get(message, "error")))
        hear_response(server, message);
    else if (!name || id)
        client_refuse(has_id ? id : NULL, ERROR_INVALID_REQUEST, "this is no request");
}

static void hear_editor(struct server *server, struct message_reader *reader)
{
    struct message message;

    server->has_ended = !message_read(reader, STDIN_FILENO);
    while (!server->has_ended && message_next(reader, &message)) {
        if (message.value)
            hear(server, message.value);
        else
            client_refuse(NULL, message.code, message.fault);
        json_decref(message.value);
        free(message.fault);
    }
}

/* One thing is heard at a time, since each may end the other workers. The editor comes first. */
static void serve(struct server *server)
{
    struct message_reader reader = {0};

    while (!server->has_ended) {
        const int patience = agenda_advance(&server->agenda);
        struct pollfd ends[1 + LANES] = {{STDIN_FILENO, POLLIN, 0}};
        size_t ready = 0;
        for (size_t i = 0; i < LANES; i++) {
            const struct worker *const worker = &server->agenda.workers[i];
            ends[1 + i] = (struct pollfd){worker->pid ? worker->socket : -1, POLLIN, 0};
        }
        if (poll(ends, COUNT_OF(ends), patience) <= 0)
            continue;
        while (!ends[ready].revents)
            ready++;
        if (ready == 0)
            hear_editor(server, &reader);
        else
            agenda_hear(&server->agenda, (enum lane)(ready - 1));
    }
}

int cmd_lsp(int argc, char **argv)
{
    static const struct option options[] = {
        {"target", required_argument, NULL, 't'}, {"stdio", no_argument, NULL, 's'}, {0}};
    struct command_line line = {argc, argv, .options = options};
    static struct server server;
    struct workspace *const workspace = &server.workspace;

    for (int option; (option = command_option(&line)) != -1;)
        if (option == 't')
            workspace->target = mem_strdup(optarg);
    command_expect(&line, 0, 0, NULL);
    if (line.choice.configs.count > 1)
        diag_fatal("lsp takes one --config; a glob may choose several");
    workspace->config = line.choice.configs.count > 0 ? line.choice.configs.items[0] : NULL;
    workspace->out = text_is(line.choice.out, "preprocessed") ? NULL : mem_strdup(line.choice.out);
    workspace->temporary = fs_make_temporary();
    server.agenda = (struct agenda){workspace, .waiting = json_array()};
    signal(SIGPIPE, SIG_IGN);
    serve(&server);
    agenda_close(&server.agenda);
    fs_remove_tree(workspace->temporary);
    return server.stage == STAGE_SHUT_DOWN ? STATUS_FINE : STATUS_FAILED;
}
