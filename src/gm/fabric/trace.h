/* What the switches do with a packet. The simulator and the map commands share this one rule. */
#ifndef GM_FABRIC_TRACE_H
#define GM_FABRIC_TRACE_H

#include "gm/fabric/fabric.h"

enum trace_end {
    TRACE_ARRIVED,
    TRACE_BYTES_LEFT,   /* it reached a host too soon */
    TRACE_OUT_OF_BYTES, /* it reached one switch too many */
    TRACE_NO_PORT,
    TRACE_NO_CABLE,
    TRACE_LINK_DOWN
};

struct trace_hop {
    uint32_t node;
    int in, out; /* ports; in the last hop, out may be one that does not exist */
};

struct trace {
    enum trace_end end;
    uint32_t from;
    uint32_t at; /* the last node reached */
    int port;    /* the port there by which it came in, or failed to leave */
    unsigned bytes_left;
    unsigned hop_count; /* the switches that took a byte */
    struct trace_hop hops[GMROUTE_MAX_HOPS];
};

/* Follows a route, which must not be GMROUTE_NONE, from a host. */
void trace_route(const struct fabric *fabric, uint32_t from, const struct gmroute *route,
                 struct trace *trace);
/* Tells whether the packet is delivered to this host. */
bool trace_reaches(const struct trace *trace, uint32_t host);
/* Tells whether this is the empty route of a host with no switch to itself. Myricom's tables have
 * it, and it is taken to mean that the packet never leaves the card. */
bool trace_stays_home(const struct fabric *fabric, uint32_t from, uint32_t to,
                      const struct gmroute *route);
/* Returns how many cables the packet crossed. */
unsigned trace_cables(const struct trace *trace);
/* Returns the way, as "a -> s0[0>7] -> s1[3>1] -> c", for the caller to free. */
char *trace_path(const struct fabric *fabric, const struct trace *trace);
/* Returns "arrives at c", or "dropped at s0: " and why, for the caller to free. */
char *trace_verdict(const struct fabric *fabric, const struct trace *trace);

#endif
