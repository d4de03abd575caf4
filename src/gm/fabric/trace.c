#include "gm/fabric/trace.h"

#include "base/buf.h"
#include "base/mem.h"
#include "base/text.h"

/* Moves the packet along the cable at its port, and returns TRACE_ARRIVED; or says why not. */
static enum trace_end cross(const struct fabric *fabric, struct trace *trace)
{
    const struct fabric_node *const node = &fabric->nodes[trace->at];

    if (trace->port < 0 || trace->port >= (int)node->port_count)
        return TRACE_NO_PORT;
    const struct fabric_port *const port = &node->ports[trace->port];
    if (!port->cabled)
        return TRACE_NO_CABLE;
    if (port->down)
        return TRACE_LINK_DOWN;
    trace->at = port->peer;
    trace->port = port->peer_port;
    return TRACE_ARRIVED;
}

void trace_route(const struct fabric *fabric, uint32_t from, const struct gmroute *route,
                 struct trace *trace)
{
    trace->from = trace->at = from;
    trace->port = 0;
    trace->hop_count = 0;
    trace->bytes_left = route->length;
    while ((trace->end = cross(fabric, trace)) == TRACE_ARRIVED) {
        const bool at_switch = fabric->nodes[trace->at].is_switch;
        if (at_switch != (trace->bytes_left > 0))
            trace->end = at_switch ? TRACE_OUT_OF_BYTES : TRACE_BYTES_LEFT;
        if (!at_switch || trace->bytes_left == 0)
            return;
        const int out = trace->port + gmroute_delta(route->bytes[trace->hop_count]);
        trace->hops[trace->hop_count++] = (struct trace_hop){trace->at, trace->port, out};
        trace->bytes_left--;
        trace->port = out;
    }
}

bool trace_reaches(const struct trace *trace, uint32_t host)
{
    return trace->end == TRACE_ARRIVED && trace->at == host;
}

bool trace_stays_home(const struct fabric *fabric, uint32_t from, uint32_t to,
                      const struct gmroute *route)
{
    const struct fabric_port *const cable = &fabric->nodes[from].ports[0];
    return from == to && route->length == 0 &&
           !(cable->cabled && fabric->nodes[cable->peer].is_switch);
}

unsigned trace_cables(const struct trace *trace)
{
    const bool could_not_leave = trace->end == TRACE_NO_PORT || trace->end == TRACE_NO_CABLE ||
                                 trace->end == TRACE_LINK_DOWN;
    return trace->hop_count + !could_not_leave;
}

char *trace_path(const struct fabric *fabric, const struct trace *trace)
{
    struct buf path = {0};

    buf_add_text(&path, fabric->nodes[trace->from].name);
    for (unsigned i = 0; i < trace->hop_count; i++) {
        const struct trace_hop *const hop = &trace->hops[i];
        buf_format(&path, " -> %s[%d>%d]", fabric->nodes[hop->node].name, hop->in, hop->out);
    }
    if (trace_cables(trace) > trace->hop_count)
        buf_format(&path, " -> %s", fabric->nodes[trace->at].name);
    return buf_take(&path);
}

char *trace_verdict(const struct fabric *fabric, const struct trace *trace)
{
    const struct fabric_node *const node = &fabric->nodes[trace->at];

    switch (trace->end) {
    case TRACE_ARRIVED:
        break;
    case TRACE_BYTES_LEFT:
        return mem_format("dropped at %s: it reaches a host with %u route byte%s left over",
                          node->name, trace->bytes_left, text_plural(trace->bytes_left));
    case TRACE_OUT_OF_BYTES:
        return mem_format("dropped at %s: the route runs out at a switch", node->name);
    case TRACE_NO_PORT:
        return mem_format("dropped at %s: there is no port %d (its ports are 0 to %u)", node->name,
                          trace->port, node->port_count - 1);
    case TRACE_NO_CABLE:
        return mem_format("dropped at %s: port %d has no cable", node->name, trace->port);
    case TRACE_LINK_DOWN:
        return mem_format("dropped at %s: the link at port %d is down", node->name, trace->port);
    }
    return mem_format("arrives at %s", node->name);
}
