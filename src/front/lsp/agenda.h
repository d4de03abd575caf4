/* What the workers are to do, and in which order. After an edit, only the dimming of the edited
 * document starts at once. The work for all boards waits until the typing has paused. */
#ifndef LSP_AGENDA_H
#define LSP_AGENDA_H

#include "base/map.h"
#include "front/lsp/worker.h"

/* A job is {method, params}, and has an id while the editor waits for its result. */
struct agenda {
    struct workspace *workspace;
    struct worker workers[LANES];
    json_t *running[LANES]; /* NULL if the lane is free */
    json_t *waiting;        /* the editor's requests, oldest first */
    int64_t quiet_at;       /* in milliseconds */
    bool needs_status, needs_refresh;
    json_t *status;  /* the last result of job_status, or NULL */
    struct map told; /* the topics that the user has heard of */
};

/* Adds a request, which it takes over. */
void agenda_add(struct agenda *agenda, json_t *request);
/* Refuses the request with that id, if it is still to be answered. */
void agenda_cancel(struct agenda *agenda, const json_t *id);
/* Refuses the requests about a document, whose positions no longer hold. */
void agenda_withdraw(struct agenda *agenda, const struct document *document);
/* Ends the workers, since what they know is outdated, and has all done again. */
void agenda_restart(struct agenda *agenda);
/* Starts what can be started. Returns the milliseconds until more can be, or -1. */
int agenda_advance(struct agenda *agenda);
/* Takes in what a lane's worker has sent. */
void agenda_hear(struct agenda *agenda, enum lane lane);
/* Ends all workers, and waits for them. */
void agenda_close(struct agenda *agenda);

#endif
