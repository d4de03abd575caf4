/* What the examples share. Each is run as NAME HOST ROUTE; anything unexpected ends it with 1. */
#ifndef DEMO_H
#define DEMO_H

#include "gmroute.h"

#include <stdio.h>

enum { DEMO_OWN_PORT = 4, DEMO_TARGET_PORT = 2 };

struct demo {
    struct gm_port *port;
    char host[GM_MAX_HOST_NAME_LEN + 1];
    unsigned node;
    struct gmroute route; /* from the command line */
    struct gmroute old;   /* in the table at the start */
    struct gmroute_message message;
    FILE *wire;
};

/* Reads the arguments, opens an ordinary port, and makes a message for the host. */
void demo_begin(struct demo *demo, int argc, char **argv);
/* Checks that the table is as it was, and closes the port. Returns 0. */
int demo_end(struct demo *demo);

/* Makes signals wait while a route is changed by hand; gmroute_send_via has no need of it. */
void demo_hold_signals(bool hold);

/* Prints a step's outcome, which must be the wanted one. */
void demo_expect(const char *step, gm_status_t status, gm_status_t wanted);
/* Prints the table's route to the host, which must be this one. */
void demo_expect_table(const struct demo *demo, const struct gmroute *route);

/* GM has no call that tells a packet's way. These two read it from the file that WIRE_LOG names,
 * if any, where something that watches the fabric adds a line a packet:
 *     a -> s0[0>7] -> s1[3>1] -> c: arrives at c */

/* Prints the next packet's way, which must follow the route to the host. */
void demo_expect_path(struct demo *demo, const struct gmroute *route);
/* The same, but it must end at a link that is down. */
void demo_expect_loss(struct demo *demo, const struct gmroute *route);
/* Checks that no further packet has left. */
void demo_expect_silence(struct demo *demo);

#endif
