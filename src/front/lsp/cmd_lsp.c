/* gmpp lsp: the loop that hears the editor and the workers. It waits for nothing else.
 *
 * After an edit, only the dimming of the edited document starts at once. The work for all boards
 * waits until the typing has paused. */
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "front/lsp/position.h"
#include "front/lsp/worker.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAUSE_MILLISECONDS = 250, MOST_TOLD_BYTES = 2000 };

/* The protocol's numbers. */
enum { SYNC_WHOLE_TEXT = 1, SEVERITY_HINT = 4, TAG_UNNECESSARY = 1 };
enum client_tone { TONE_WARNING = 2, TONE_INFO = 3 };

static const char all_boards[] = "All boards";

/* A job is {method, params}, and has an id while the editor waits for its result. */
struct server {
    struct workspace workspace;
    enum { STAGE_NEW, STAGE_SERVING, STAGE_SHUT_DOWN } stage;
    bool has_ended;
    struct worker workers[LANES];
    json_t *running[LANES]; /* NULL if the lane is free */
    json_t *waiting;        /* the editor's requests, oldest first */
    int64_t quiet_at;       /* in milliseconds */
    bool needs_status, needs_refresh;
    json_t *status;  /* the last result of job_status, or NULL */
    json_int_t pick; /* the id of our question which board the user wants */
    struct map told; /* the topics that the user has heard of */
};

/* This and the client_ calls release the values that they are given. An editor that has gone is
 * noticed at the end of its input. */
static void send_message(json_t *message)
{
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    message_write(STDOUT_FILENO, message);
}

static void client_reply(const json_t *id, json_t *result)
{
    send_message(json_pack("{sO so}", "id", id, "result", result));
}

/* id is NULL if it is not known. */
static void client_refuse(const json_t *id, enum message_error code, const char *text)
{
    send_message(json_pack("{sO? s{si so}}", "id", id, "error", "code", (int)code, "message",
                           json_text(text)));
}

static void client_notify(const char *method, json_t *params)
{
    send_message(json_pack("{ss so}", "method", method, "params", params));
}

/* Sends a request, whose params may be NULL, and returns its id. */
static json_int_t client_ask(const char *method, json_t *params)
{
    static json_int_t serial;

    send_message(json_pack("{sI ss so*}", "id", ++serial, "method", method, "params", params));
    return serial;
}

/* Shows the user a message. VS Code makes a link of [text](address), which a compiler's message may
 * quote from a source. */
static void client_tell(enum client_tone tone, const char *text)
{
    struct buf plain = {0};

    buf_add_text(&plain, strncmp(text, "gmpp", strlen("gmpp")) == 0 ? "" : "gmpp: ");
    for (const char *at = text; *at && plain.length < MOST_TOLD_BYTES; at++)
        buf_format(&plain, at[0] == ']' && at[1] == '(' ? "%c " : "%c", *at);
    client_notify("window/showMessage",
                  json_pack("{si so}", "type", (int)tone, "message", json_text(plain.data)));
    buf_free(&plain);
}

/* Both kinds go in one list, which replaces the last. */
static void publish(struct document *document, json_t **kind, json_t *diagnostics)
{
    json_t *const all = json_array();

    json_decref(*kind);
    *kind = diagnostics;
    json_array_extend(all, document->dimmed);
    json_array_extend(all, document->warnings);
    client_notify("textDocument/publishDiagnostics",
                  json_pack("{ss sI so}", "uri", document->uri, "version", document->version,
                            "diagnostics", all));
}

/* Dims some ranges of a document, and no others, in the way that the editor knows. */
static void client_dim(const struct workspace *workspace, struct document *document, json_t *ranges)
{
    if (workspace->takes_regions) {
        client_notify("textDocument/inactiveRegions",
                      json_pack("{s{ss sI} so}", "textDocument", "uri", document->uri, "version",
                                document->version, "regions", ranges));
        return;
    }
    json_t *const hints = json_array();
    for (size_t i = 0; i < json_array_size(ranges); i++)
        json_array_append_new(hints, json_pack("{sO si s[i] ss ss}", "range",
                                               json_array_get(ranges, i), "severity", SEVERITY_HINT,
                                               "tags", TAG_UNNECESSARY, "source", "gmpp", "message",
                                               workspace->config || workspace->target
                                                   ? "the chosen board does not compile this"
                                                   : "no recorded board compiles this"));
    json_decref(ranges);
    publish(document, &document->dimmed, hints);
}

/* Replaces a document's warnings. */
static void client_warn(struct document *document, json_t *warnings)
{
    if (json_array_size(warnings) + json_array_size(document->warnings) > 0)
        publish(document, &document->warnings, warnings);
    else
        json_decref(warnings);
}

/* Shows the result of job_command. */
static void client_show(const struct workspace *workspace, json_t *result)
{
    const char *const uri = json_string_at(result, "uri");

    if (uri && workspace->shows_documents)
        client_ask("window/showDocument", json_pack("{ss sb}", "uri", uri, "takeFocus", true));
    else
        client_tell(TONE_INFO, json_string_at(result, "text"));
    json_decref(result);
}

static int64_t now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return fs_nanoseconds(time) / 1000000;
}

static struct document *document_of(const struct server *server, const json_t *job)
{
    return workspace_document(&server->workspace, json_object_get(job, "params"));
}

/* Refuses the request with an id or, given none, those about a document whose positions no longer
 * hold. A job that has begun is left to finish, since the next is likely to need the same traces.
 */
static void withdraw(struct server *server, const json_t *id, const struct document *document)
{
    const size_t count = json_array_size(server->waiting);

    for (size_t i = count + LANES; i-- > 0;) {
        json_t *const job =
            i < count ? json_array_get(server->waiting, i) : server->running[i - count];
        const json_t *const its = json_object_get(job, "id");
        if (!its || (id ? !json_equal(id, its) : document_of(server, job) != document))
            continue;
        client_refuse(its, id ? ERROR_CANCELLED : ERROR_CONTENT_MODIFIED,
                      id ? "cancelled" : "the document has changed");
        json_object_del(job, "id");
        if (i < count)
            json_array_remove(server->waiting, i);
    }
}

/* Puts a lane's job back, if the editor waits for it. */
static void put_back(struct server *server, enum lane lane)
{
    if (json_object_get(server->running[lane], "id"))
        json_array_insert(server->waiting, 0, server->running[lane]);
    json_decref(server->running[lane]);
    server->running[lane] = NULL;
}

/* Ends the workers, since what they know is outdated, and has all done again. */
static void restart(struct server *server)
{
    const struct workspace *const workspace = &server->workspace;

    for (enum lane lane = 0; lane < LANE_COMMAND; lane++) {
        put_back(server, lane);
        worker_stop(&server->workers[lane]);
    }
    for (size_t i = 0; i < workspace->document_count; i++)
        workspace->documents[i].needs_dimming = workspace->documents[i].needs_lint = true;
    server->needs_status = true;
    server->quiet_at = now() + PAUSE_MILLISECONDS;
}

static json_t *take_request(struct server *server, enum lane lane)
{
    for (size_t i = 0; i < json_array_size(server->waiting); i++) {
        json_t *const request = json_array_get(server->waiting, i);
        if (worker_method(json_string_at(request, "method"))->lane == lane) {
            json_incref(request);
            json_array_remove(server->waiting, i);
            return request;
        }
    }
    return NULL;
}

/* Takes the job of one of the documents that were last touched, if any needs it. */
static json_t *take_chore(const struct workspace *workspace, enum lane lane, size_t most)
{
    for (size_t i = workspace->document_count; i-- > 0 && most-- > 0;) {
        struct document *const document = &workspace->documents[i];
        bool *const needs = lane == LANE_PAINT ? &document->needs_dimming : &document->needs_lint;
        if (*needs) {
            *needs = false;
            return json_pack("{ss s{s{ss}}}", "method", lane == LANE_PAINT ? "dimming" : "lint",
                             "params", "textDocument", "uri", document->uri);
        }
    }
    return NULL;
}

static json_t *next_painting(struct server *server, bool is_quiet)
{
    json_t *job = take_chore(&server->workspace, LANE_PAINT, 1);

    if (job || !is_quiet)
        return job;
    if (server->needs_status) {
        server->needs_status = false;
        return json_pack("{ss}", "method", "status");
    }
    job = take_request(server, LANE_PAINT);
    return job ? job : take_chore(&server->workspace, LANE_PAINT, SIZE_MAX);
}

static json_t *next_job(struct server *server, enum lane lane, bool is_quiet)
{
    if (lane == LANE_PAINT)
        return next_painting(server, is_quiet);
    json_t *const request = take_request(server, lane);
    if (request || lane != LANE_TREE || !is_quiet || server->running[LANE_PAINT])
        return request;
    return take_chore(&server->workspace, lane, SIZE_MAX);
}

/* Clears away the workers that were stopped. One that has crashed is left for hear_worker. */
static void reap(const struct server *server)
{
    for (siginfo_t ended = {0};
         waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid > 0;
         ended.si_pid = 0) {
        for (enum lane lane = 0; lane < LANES; lane++)
            if (server->workers[lane].pid == ended.si_pid)
                return;
        waitpid(ended.si_pid, NULL, 0);
    }
}

/* Starts what can be started. Returns the milliseconds until more can be, or -1. */
static int advance(struct server *server)
{
    const int64_t left = server->quiet_at - now();

    reap(server);
    for (enum lane lane = 0; lane < LANES; lane++) {
        if (server->running[lane])
            continue;
        if ((server->running[lane] = next_job(server, lane, left <= 0)))
            worker_send(&server->workers[lane], &server->workspace, server->running[lane]);
        else if (lane == LANE_TREE)
            worker_stop(&server->workers[lane]);
    }
    return left > 0 ? (int)left : -1;
}

static void tell_once(struct server *server, const char *topic, const char *text)
{
    if (text && map_add(&server->told, topic))
        client_tell(TONE_WARNING, text);
}

/* A problem with the results is told once, and again if it has passed and comes back. */
static void take_status(struct server *server, json_t *status)
{
    const json_t *const problem = json_object_get(status, "problem");

    if (json_is_string(problem) && !json_equal(problem, json_object_get(server->status, "problem")))
        client_tell(TONE_WARNING, json_string_value(problem));
    if (server->workspace.takes_status && !json_equal(status, server->status))
        client_notify("gmpp/status", json_incref(status));
    json_decref(server->status);
    server->status = status;
    if (server->needs_refresh && server->workspace.refreshes_hints)
        client_ask("workspace/inlayHint/refresh", NULL);
    server->needs_refresh = false;
}

/* With no result, the worker has failed for that cause, and what it should have renewed is cleared.
 */
static void conclude(struct server *server, enum lane lane, json_t *result, const char *cause)
{
    json_t *const job = server->running[lane];
    const json_t *const id = json_object_get(job, "id");
    const char *const method = json_string_at(job, "method");

    if (id && result)
        client_reply(id, json_incref(result));
    else if (id)
        client_refuse(id, ERROR_INTERNAL, cause);
    else if (!result)
        tell_once(server, method, cause);
    if (text_is(method, "dimming"))
        client_dim(&server->workspace, document_of(server, job),
                   result ? json_incref(result) : json_array());
    else if (text_is(method, "lint"))
        client_warn(document_of(server, job), result ? json_incref(result) : json_array());
    else if (result && text_is(method, "status"))
        take_status(server, json_incref(result));
    else if (result && lane == LANE_COMMAND)
        client_show(&server->workspace, json_incref(result));
    json_decref(job);
    server->running[lane] = NULL;
    if (lane == LANE_COMMAND)
        worker_stop(&server->workers[lane]);
}

/* Takes in what a lane's worker has sent. */
static void hear_worker(struct server *server, enum lane lane)
{
    struct worker *const worker = &server->workers[lane];
    struct message message;

    if (!message_read(&worker->reader, worker->socket)) {
        char *const cause = worker_bury(worker);
        if (server->running[lane])
            conclude(server, lane, NULL, cause);
        else
            restart(server); /* it was watching the files */
        free(cause);
    }
    while (message_next(&worker->reader, &message)) {
        const json_t *const reply = message.value;
        if (json_object_get(reply, "outdated")) {
            server->needs_refresh = true;
            restart(server);
        } else if (json_object_get(reply, "successor")) {
            json_object_set(server->running[lane], "method", json_object_get(reply, "successor"));
            put_back(server, lane);
        } else if (server->running[lane]) {
            conclude(server, lane, json_object_get(reply, "result"), message.fault);
            tell_once(server, json_string_at(reply, "topic"), json_string_at(reply, "notice"));
        }
        json_decref(message.value);
        free(message.fault);
    }
}

static json_t *initialize(struct server *server, const json_t *params)
{
    json_t *const commands = json_list(job_command_names(), json_text);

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
    restart(server);
}

static void ask_for_board(struct server *server)
{
    const json_t *const boards = json_object_get(server->status, "boards");
    json_t *const actions = json_pack("[{ss}]", "title", all_boards);

    for (size_t i = 0; i < json_array_size(boards); i++)
        json_array_append_new(
            actions,
            json_pack("{ss}", "title", json_string_at(json_array_get(boards, i), "label")));
    server->pick = client_ask("window/showMessageRequest",
                              json_pack("{si ss so}", "type", TONE_INFO, "message",
                                        "Which board should gmpp show?", "actions", actions));
}

static void hear_response(struct server *server, const json_t *response)
{
    const json_t *const boards = json_object_get(server->status, "boards");
    const char *const title = json_string_at(json_object_get(response, "result"), "title");

    if (!title || json_integer_value(json_object_get(response, "id")) != server->pick)
        return;
    if (text_is(title, all_boards))
        choose(server, NULL);
    for (size_t i = 0; i < json_array_size(boards); i++)
        if (text_is(title, json_string_at(json_array_get(boards, i), "label")))
            choose(server, json_array_get(boards, i));
}

static void queue(struct server *server, const json_t *id, const char *method, json_t *params)
{
    json_array_append_new(server->waiting,
                          json_pack("{sO ss so}", "id", id, "method", method, "params", params));
}

static void execute(struct server *server, const json_t *id, const json_t *params)
{
    const char *const name = json_string_at(params, "command");
    const json_t *const argument = json_array_get(json_object_get(params, "arguments"), 0);

    if (name && text_is(name, "gmpp.chooseBoard")) {
        choose(server, argument);
        client_reply(id, json_null());
    } else if (name && text_is(name, "gmpp.pickBoard")) {
        ask_for_board(server);
        client_reply(id, json_null());
    } else if (!name || !strvec_has(job_command_names(), name)) {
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

    if (!json_string_at(json_object_get(params, "textDocument"), "uri"))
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
        if (json_object_get(params, "id"))
            withdraw(server, json_object_get(params, "id"), NULL);
        return;
    }
    if (text_among(name, "textDocument/didOpen textDocument/didChange")) {
        if (!(document = workspace_edit(workspace, params)))
            return;
        withdraw(server, NULL, document);
        client_warn(document, json_array());
        server->needs_refresh |= workspace->document_count > 1;
    } else if (document && text_is(name, "textDocument/didClose")) {
        withdraw(server, NULL, document);
        client_warn(document, json_array());
        client_dim(workspace, document, json_array());
        workspace_close(workspace, document);
        server->needs_refresh = true;
    } else if (!text_among(name, "initialized textDocument/didSave")) {
        return;
    }
    restart(server);
}

static void hear(struct server *server, const json_t *message)
{
    const json_t *const id = json_object_get(message, "id");
    const char *const name = json_string_at(message, "method");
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
        const int patience = advance(server);
        struct pollfd ends[1 + LANES] = {{STDIN_FILENO, POLLIN, 0}};
        size_t ready = 0;
        for (size_t i = 0; i < LANES; i++) {
            const struct worker *const worker = &server->workers[i];
            ends[1 + i] = (struct pollfd){worker->pid ? worker->socket : -1, POLLIN, 0};
        }
        if (poll(ends, COUNT_OF(ends), patience) <= 0)
            continue;
        while (!ends[ready].revents)
            ready++;
        if (ready == 0)
            hear_editor(server, &reader);
        else
            hear_worker(server, (enum lane)(ready - 1));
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
    server.waiting = json_array();
    signal(SIGPIPE, SIG_IGN);
    serve(&server);
    for (enum lane lane = 0; lane < LANES; lane++)
        worker_stop(&server.workers[lane]);
    while (wait(NULL) > 0)
        continue;
    fs_remove_tree(workspace->temporary);
    return server.stage == STAGE_SHUT_DOWN ? STATUS_FINE : STATUS_FAILED;
}
