/* The queries were made for a short life: they remember what they have read, free little, and exit
 * on an error. So the server runs none itself. It forks a *worker*, which takes one job at a time,
 * and is ended as soon as anything that it may have read has changed. */
#ifndef LSP_WORKER_H
#define LSP_WORKER_H

#include "front/lsp/job.h"
#include "front/lsp/message.h"

#include <sys/types.h>

/* A quick question does not wait behind a long one, since each lane has a worker of its own. */
enum lane {
    LANE_CURSOR,  /* about one place */
    LANE_PAINT,   /* about a document's branches */
    LANE_TREE,    /* about all units; it has a low priority */
    LANE_COMMAND, /* no edit ends it, and it takes only one job */
    LANES
};

struct method {
    const char *name;
    json_t *(*answer)(struct job *job);
    enum lane lane;
    enum { ASKED_ANYWHERE, ASKED_AT_POSITION, ASKED_IN_RANGE, ASKED_BY_SERVER } asked;
};

/* {0} is none. */
struct worker {
    pid_t pid;
    int socket, errors;
    struct message_reader reader;
};

/* Returns the method of a name, or NULL. */
const struct method *worker_method(const char *name);
/* Sends a job, {method, params}, to a worker that is started if there is none. It replies with
 * {result, notice, topic, successor}; or with {outdated}, at any time, and then ends. */
void worker_send(struct worker *worker, const struct workspace *workspace, json_t *job);
/* Ends a worker and its compilers, without waiting. */
void worker_stop(struct worker *worker);
/* Waits for a worker that has ended by itself, and returns why it did, to free. */
char *worker_bury(struct worker *worker);

#endif
