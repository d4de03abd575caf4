#include "front/lsp/agenda.h"

#include "base/fs.h"
#include "base/text.h"
#include "front/lsp/client.h"

#include <stdlib.h>
#include <sys/wait.h>

enum { PAUSE_MILLISECONDS = 250 };

static int64_t now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return fs_nanoseconds(time) / 1000000;
}

static struct document *document_of(const struct agenda *agenda, const json_t *job)
{
    return workspace_document(agenda->workspace, json_object_get(job, "params"));
}

void agenda_add(struct agenda *agenda, json_t *request)
{
    json_array_append_new(agenda->waiting, request);
}

/* A job that has begun is left to finish, since the next is likely to need the same traces. */
static void refuse_some(struct agenda *agenda, const json_t *id, const struct document *document)
{
    const size_t count = json_array_size(agenda->waiting);

    for (size_t i = count + LANES; i-- > 0;) {
        json_t *const job =
            i < count ? json_array_get(agenda->waiting, i) : agenda->running[i - count];
        const json_t *const its = json_object_get(job, "id");
        if (!its || (id ? !json_equal(id, its) : document_of(agenda, job) != document))
            continue;
        client_refuse(its, id ? ERROR_CANCELLED : ERROR_CONTENT_MODIFIED,
                      id ? "cancelled" : "the document has changed");
        json_object_del(job, "id");
        if (i < count)
            json_array_remove(agenda->waiting, i);
    }
}

void agenda_cancel(struct agenda *agenda, const json_t *id)
{
    if (id)
        refuse_some(agenda, id, NULL);
}

void agenda_withdraw(struct agenda *agenda, const struct document *document)
{
    refuse_some(agenda, NULL, document);
}

/* Puts a lane's job back, if the editor waits for it. */
static void put_back(struct agenda *agenda, enum lane lane)
{
    if (json_object_get(agenda->running[lane], "id"))
        json_array_insert(agenda->waiting, 0, agenda->running[lane]);
    json_decref(agenda->running[lane]);
    agenda->running[lane] = NULL;
}

void agenda_restart(struct agenda *agenda)
{
    const struct workspace *const workspace = agenda->workspace;

    for (enum lane lane = 0; lane < LANE_COMMAND; lane++) {
        put_back(agenda, lane);
        worker_stop(&agenda->workers[lane]);
    }
    for (size_t i = 0; i < workspace->document_count; i++)
        workspace->documents[i].needs_dimming = workspace->documents[i].needs_lint = true;
    agenda->needs_status = true;
    agenda->quiet_at = now() + PAUSE_MILLISECONDS;
}

static json_t *take_request(struct agenda *agenda, enum lane lane)
{
    for (size_t i = 0; i < json_array_size(agenda->waiting); i++) {
        json_t *const request = json_array_get(agenda->waiting, i);
        if (worker_method(message_text(request, "method"))->lane == lane) {
            json_incref(request);
            json_array_remove(agenda->waiting, i);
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

static json_t *next_painting(struct agenda *agenda, bool is_quiet)
{
    json_t *job = take_chore(agenda->workspace, LANE_PAINT, 1);

    if (job || !is_quiet)
        return job;
    if (agenda->needs_status) {
        agenda->needs_status = false;
        return json_pack("{ss}", "method", "status");
    }
    job = take_request(agenda, LANE_PAINT);
    return job ? job : take_chore(agenda->workspace, LANE_PAINT, SIZE_MAX);
}

static json_t *next_job(struct agenda *agenda, enum lane lane, bool is_quiet)
{
    if (lane == LANE_PAINT)
        return next_painting(agenda, is_quiet);
    json_t *const request = take_request(agenda, lane);
    if (request || lane != LANE_TREE || !is_quiet || agenda->running[LANE_PAINT])
        return request;
    return take_chore(agenda->workspace, lane, SIZE_MAX);
}

/* Clears away the workers that were stopped. One that has crashed is left for agenda_hear. */
static void reap(const struct agenda *agenda)
{
    for (siginfo_t ended = {0};
         waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid > 0;
         ended.si_pid = 0) {
        for (enum lane lane = 0; lane < LANES; lane++)
            if (agenda->workers[lane].pid == ended.si_pid)
                return;
        waitpid(ended.si_pid, NULL, 0);
    }
}

int agenda_advance(struct agenda *agenda)
{
    const int64_t left = agenda->quiet_at - now();

    reap(agenda);
    for (enum lane lane = 0; lane < LANES; lane++) {
        if (agenda->running[lane])
            continue;
        if ((agenda->running[lane] = next_job(agenda, lane, left <= 0)))
            worker_send(&agenda->workers[lane], agenda->workspace, agenda->running[lane]);
        else if (lane == LANE_TREE)
            worker_stop(&agenda->workers[lane]);
    }
    return left > 0 ? (int)left : -1;
}

static void tell_once(struct agenda *agenda, const char *topic, const char *text)
{
    if (text && map_add(&agenda->told, topic))
        client_tell(TONE_WARNING, text);
}

/* A problem with the results is told once, and again if it has passed and comes back. */
static void take_status(struct agenda *agenda, json_t *status)
{
    const json_t *const problem = json_object_get(status, "problem");

    if (json_is_string(problem) && !json_equal(problem, json_object_get(agenda->status, "problem")))
        client_tell(TONE_WARNING, json_string_value(problem));
    if (agenda->workspace->takes_status && !json_equal(status, agenda->status))
        client_notify("gmpp/status", json_incref(status));
    json_decref(agenda->status);
    agenda->status = status;
    if (agenda->needs_refresh && agenda->workspace->refreshes_hints)
        client_ask("workspace/inlayHint/refresh", NULL);
    agenda->needs_refresh = false;
}

/* With no result, the worker has failed for that cause, and what it should have renewed is cleared.
 */
static void conclude(struct agenda *agenda, enum lane lane, json_t *result, const char *cause)
{
    json_t *const job = agenda->running[lane];
    const json_t *const id = json_object_get(job, "id");
    const char *const method = message_text(job, "method");

    if (id && result)
        client_reply(id, json_incref(result));
    else if (id)
        client_refuse(id, ERROR_INTERNAL, cause);
    else if (!result)
        tell_once(agenda, method, cause);
    if (text_is(method, "dimming"))
        client_dim(agenda->workspace, document_of(agenda, job),
                   result ? json_incref(result) : json_array());
    else if (text_is(method, "lint"))
        client_warn(document_of(agenda, job), result ? json_incref(result) : json_array());
    else if (result && text_is(method, "status"))
        take_status(agenda, json_incref(result));
    else if (result && lane == LANE_COMMAND)
        client_show(agenda->workspace, json_incref(result));
    json_decref(job);
    agenda->running[lane] = NULL;
    if (lane == LANE_COMMAND)
        worker_stop(&agenda->workers[lane]);
}

void agenda_hear(struct agenda *agenda, enum lane lane)
{
    struct worker *const worker = &agenda->workers[lane];
    struct message message;

    if (!message_read(&worker->reader, worker->socket)) {
        char *const cause = worker_bury(worker);
        if (agenda->running[lane])
            conclude(agenda, lane, NULL, cause);
        else
            agenda_restart(agenda); /* it was watching the files */
        free(cause);
    }
    while (message_next(&worker->reader, &message)) {
        const json_t *const reply = message.value;
        if (json_object_get(reply, "outdated")) {
            agenda->needs_refresh = true;
            agenda_restart(agenda);
        } else if (json_object_get(reply, "successor")) {
            json_object_set(agenda->running[lane], "method", json_object_get(reply, "successor"));
            put_back(agenda, lane);
        } else if (agenda->running[lane]) {
            conclude(agenda, lane, json_object_get(reply, "result"), message.fault);
            tell_once(agenda, message_text(reply, "topic"), message_text(reply, "notice"));
        }
        json_decref(message.value);
        free(message.fault);
    }
}

void agenda_close(struct agenda *agenda)
{
    for (enum lane lane = 0; lane < LANES; lane++)
        worker_stop(&agenda->workers[lane]);
    while (wait(NULL) > 0)
        continue;
}
