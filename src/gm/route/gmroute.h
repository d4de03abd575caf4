/* Reads and changes the route table of a Myrinet card from a user program.
 *
 * Copy gmroute.[ch] and gmroute_text.[ch] into a GM program. They call only GM, C and POSIX.
 * gmroute.c includes gm_internal.h, so it needs a configured GM tree's include folders.
 *
 * The table belongs to the card: while a route is changed, every port's traffic to that host
 * takes it. Call from one thread at a time. MIT licence, copyright the gmpp authors. */
#ifndef GMROUTE_H
#define GMROUTE_H

#include "gmroute_text.h"

#include <gm.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct gmroute_entry {
    unsigned node;
    struct gmroute route;
};

struct gmroute_message {
    unsigned node, port_id; /* where it goes */
    const void *data;       /* any memory: it is copied to DMA memory */
    size_t length;
    unsigned priority; /* 0 is GM_LOW_PRIORITY */
    unsigned size;     /* the receiver's size class; 0 for the least that fits */
    /* Gets each event that arrives during the wait, and must pass those that it does not handle
     * to gm_unknown. With NULL all go there, which suits only a port that receives nothing. */
    void (*on_event)(struct gm_port *port, union gm_recv_event *event, void *context);
    void *context;
};

/* The step at which a call failed, which tells what state the table is in. */
enum gmroute_step {
    GMROUTE_SETTING,  /* the table is as it was, and nothing was sent */
    GMROUTE_SENDING,  /* the table is as it was */
    GMROUTE_RESTORING /* the table is NOT as it was */
};

/* Returns the first node id above node that is in use, or GM_NO_SUCH_NODE_ID. Start from 0. */
unsigned gmroute_next_host(struct gm_port *port, unsigned node);
/* Returns the node id for a MAC or a node id, or GM_NO_SUCH_NODE_ID. It asks only the card. */
unsigned gmroute_find_address(struct gm_port *port, const char *host);
/* Returns the node id for a name, in any letter case; GM_NO_SUCH_NODE_ID if that is no host, or
 * more than one. GM may ask over the fabric, and so fail for a host behind a dead link. */
unsigned gmroute_find_name(struct gm_port *port, const char *host);
/* Returns the first of those two that finds the host. */
unsigned gmroute_find_host(struct gm_port *port, const char *host);
/* Reads a route, through any port. Its length is GMROUTE_NONE if there is none. */
gm_status_t gmroute_get(struct gm_port *port, unsigned node, struct gmroute *route);

/* Opens port 1, which changes need, and which one process can hold. Close it with gm_close. */
gm_status_t gmroute_open_mapper(struct gm_port **mapper, unsigned unit);
/* Sets a route. To set GMROUTE_NONE it must clear the table, and set the other routes again. */
gm_status_t gmroute_set(struct gm_port *mapper, unsigned node, const struct gmroute *route);
/* Sets every entry or none. Signals that end a program wait until it is done. step may be NULL. */
gm_status_t gmroute_set_all(struct gm_port *mapper, const struct gmroute_entry *entries,
                            size_t count, enum gmroute_step *step);

/* Sends by the table's route, waits for the callback, and re-enables sending after a failure.
 * The port must have a send token to spare, and no earlier failure that was left unresumed. */
gm_status_t gmroute_send(struct gm_port *port, const struct gmroute_message *message);
/* The same by another route, putting the old one back whatever happens. step may be NULL.
 * On SIGINT, SIGTERM, SIGHUP, SIGQUIT or SIGPIPE it restores at once, and then lets the signal
 * act. If the program lives on, it waits for the callback and returns GM_INTERRUPTED: the message
 * may then have gone by either route, or by none. */
gm_status_t gmroute_send_via(struct gm_port *mapper, struct gm_port *port,
                             const struct gmroute *route, const struct gmroute_message *message,
                             enum gmroute_step *step);

/* Returns what a user can do about a status from these calls, or GM's own words for it. */
const char *gmroute_explain(gm_status_t status);

#ifdef __cplusplus
}
#endif

#endif
