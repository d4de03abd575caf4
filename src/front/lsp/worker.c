#include "front/lsp/worker.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "front/lsp/study.h"
#include "record/store.h"
#include "record/unsaved.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum { WATCH_MILLISECONDS = 1000, LOW_PRIORITY = 10 };

static const struct method methods[] = {
    {"textDocument/hover", job_hover, LANE_CURSOR, ASKED_AT_POSITION},
    {"textDocument/definition", job_definition, LANE_CURSOR, ASKED_AT_POSITION},
    {"textDocument/references", job_references, LANE_CURSOR, ASKED_AT_POSITION},
    {"textDocument/codeAction", job_actions, LANE_CURSOR, ASKED_IN_RANGE},
    {"textDocument/inlayHint", job_hints, LANE_PAINT, ASKED_IN_RANGE},
    {"workspace/executeCommand", job_command, LANE_COMMAND, ASKED_ANYWHERE},
    {"definition in the tree", job_definition_in_tree, LANE_TREE, ASKED_BY_SERVER},
    {"references in the tree", job_references_in_tree, LANE_TREE, ASKED_BY_SERVER},
    {"dimming", job_dimming, LANE_PAINT, ASKED_BY_SERVER},
    {"lint", job_lint, LANE_TREE, ASKED_BY_SERVER},
    {"status", job_status, LANE_PAINT, ASKED_BY_SERVER},
};

const struct method *worker_method(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (text_is(methods[i].name, name))
            return &methods[i];
    return NULL;
}

/* An editor sends UTF-8 with no byte order mark, whatever the file has. The compiler is to read the
 * bytes that saving would write. */
static void take_text(struct document *document)
{
    struct buf *const text = &document->text;
    struct buf saved = {0}, bytes = {0};

    study_watch(document->path);
    buf_add_text(&saved, "");
    const bool is_there = buf_read_file(&saved, document->path);
    json_t *const as_utf8 = json_stringn(saved.data, saved.length);
    json_t *const sent = as_utf8 ? NULL : json_stringn(text->data, text->length);
    char *const as_latin1 = strlen(text->data) == text->length ? json_bytes_value(sent) : NULL;
    if (as_latin1) {
        buf_add_text(&bytes, as_latin1);
    } else if (as_utf8 && text_skip_bom(text->data) == text->data) {
        buf_add(&bytes, saved.data, (size_t)(text_skip_bom(saved.data) - saved.data));
        buf_add(&bytes, text->data, text->length);
    }
    if (bytes.data) {
        buf_free(text);
        *text = bytes;
    }
    if (!is_there || saved.length != text->length ||
        memcmp(saved.data, text->data, text->length) != 0)
        unsaved_set(document->path, text);
    json_decref(as_utf8);
    json_decref(sent);
    free(as_latin1);
    buf_free(&saved);
}

static void answer(const struct workspace *workspace, int socket, const json_t *asked)
{
    const json_t *const params = json_object_get(asked, "params");
    struct job job = {workspace, workspace_document(workspace, params), .params = params};
    const struct method *const method = worker_method(json_string_at(asked, "method"));
    json_t *const result = method->answer(&job);
    char *const out = path_resolve(study_out(workspace));

    if (method->lane == LANE_TREE) /* it may be ended once it has replied */
        store_cache_flush(store_of(out));
    message_write(socket,
                  json_pack("{so so so ss*}", "result", result, "notice", json_text(job.notice),
                            "topic", json_text(job.topic ? job.topic : job.notice), "successor",
                            job.successor));
    store_cache_flush(store_of(out));
    free(job.notice);
    free(out);
}

static _Noreturn void work(const struct workspace *workspace, int socket)
{
    struct message_reader reader = {0};
    struct message message;

    for (size_t i = 0; i < workspace->document_count; i++)
        take_text(&workspace->documents[i]);
    for (bool is_new = true;; is_new = false) {
        while (!message_next(&reader, &message)) {
            if (poll(&(struct pollfd){socket, POLLIN, 0}, 1, WATCH_MILLISECONDS) > 0) {
                if (!message_read(&reader, socket))
                    exit(STATUS_FINE);
            } else if (study_is_outdated()) {
                message.value = NULL;
                break;
            }
        }
        if (!message.value || (!is_new && study_is_outdated()))
            break;
        answer(workspace, socket, message.value);
        json_decref(message.value);
    }
    message_write(socket, json_pack("{sb}", "outdated", true));
    exit(STATUS_FINE);
}

static void start(struct worker *worker, const struct workspace *workspace, enum lane lane)
{
    int ends[2];

    worker->errors = proc_open_sink();
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 || (worker->pid = fork()) < 0)
        diag_fatal("cannot start a worker:");
    setpgid(worker->pid, 0);
    close(ends[worker->pid > 0]);
    worker->socket = ends[worker->pid == 0];
    if (worker->pid > 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    if (lane == LANE_TREE)
        setpriority(PRIO_PROCESS, 0, LOW_PRIORITY);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(worker->errors, STDOUT_FILENO);
    dup2(worker->errors, STDERR_FILENO);
    work(workspace, worker->socket);
}

void worker_send(struct worker *worker, const struct workspace *workspace, json_t *job)
{
    if (!worker->pid)
        start(worker, workspace, worker_method(json_string_at(job, "method"))->lane);
    message_write(worker->socket, json_incref(job));
}

static void forget(struct worker *worker)
{
    close(worker->socket);
    buf_free(&worker->reader.bytes);
    *worker = (struct worker){0};
}

void worker_stop(struct worker *worker)
{
    if (!worker->pid)
        return;
    kill(-worker->pid, SIGTERM);
    close(worker->errors);
    forget(worker);
}

char *worker_bury(struct worker *worker)
{
    struct buf said = {0};

    kill(-worker->pid, SIGTERM);
    const int status = proc_wait(worker->pid);
    buf_format(&said, "a worker ended with status %d\n", status);
    proc_drain_sink(worker->errors, &said);
    forget(worker);
    return buf_take(&said);
}
