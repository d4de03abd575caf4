/* A Clos fabric has astronomically many loop-free ways that lead nowhere, so a plain depth-first
 * search may not end. Here each beginning of a route is filed under the exact length of its best
 * completion, found by a breadth-first search that avoids the switches it has used. Only
 * beginnings that can be completed are filed, and the newest of the shortest is taken next. So
 * each route that is returned costs at most one search a hop. */
#include "gm/fabric/paths.h"

#include "base/mem.h"
#include "gm/fabric/trace.h"

#include <stdlib.h>
#include <string.h>

enum { FAR = 0xff, AVOIDED = 0xfe }; /* distances that are not ones */

struct pile {
    struct gmroute *routes;
    size_t count;
};

struct search {
    const struct fabric *fabric;
    uint8_t *distance; /* for a switch: the hops from it to the goal, counting its own */
    uint32_t *queue;
    struct pile piles[GMROUTE_MAX_HOPS + 1]; /* beginnings, by the length they will come to */
};

static struct search search_begin(const struct fabric *fabric)
{
    return (struct search){.fabric = fabric,
                           .distance = mem_alloc(fabric->node_count, sizeof(uint8_t)),
                           .queue = mem_alloc(fabric->node_count, sizeof(uint32_t))};
}

static void search_end(struct search *search)
{
    free(search->distance);
    free(search->queue);
    for (size_t i = 0; i < COUNT_OF(search->piles); i++)
        free(search->piles[i].routes);
}

static bool usable(const struct fabric_port *port)
{
    return port->cabled && !port->down;
}

/* Measures each switch's distance to a host, by ways that avoid the switches of a trace. */
static void measure(struct search *search, uint32_t goal, const struct trace *avoid)
{
    const struct fabric_node *const nodes = search->fabric->nodes;
    uint8_t *const distance = search->distance;
    size_t count = 0;

    memset(distance, FAR, search->fabric->node_count);
    if (avoid) {
        for (unsigned i = 0; i < avoid->hop_count; i++)
            distance[avoid->hops[i].node] = AVOIDED;
        distance[avoid->at] = AVOIDED;
    }
    distance[goal] = 0;
    search->queue[count++] = goal;
    for (size_t i = 0; i < count && distance[search->queue[i]] < GMROUTE_MAX_HOPS; i++) {
        const uint32_t at = search->queue[i];
        for (unsigned p = 0; p < nodes[at].port_count; p++) {
            const struct fabric_port *const port = &nodes[at].ports[p];
            if (usable(port) && distance[port->peer] == FAR && nodes[port->peer].is_switch) {
                distance[port->peer] = (uint8_t)(distance[at] + 1);
                search->queue[count++] = port->peer;
            }
        }
    }
}

/* Files each way of going on from the switch at which a beginning runs out. */
static void extend(struct search *search, uint32_t goal, struct gmroute route,
                   const struct trace *trace)
{
    const struct fabric_node *const node = &search->fabric->nodes[trace->at];

    measure(search, goal, trace);
    route.length++;
    for (int out = (int)node->port_count - 1; out >= 0; out--) {
        if (!usable(&node->ports[out]))
            continue;
        const unsigned total = route.length + (unsigned)search->distance[node->ports[out].peer];
        if (total > GMROUTE_MAX_HOPS)
            continue;
        route.bytes[route.length - 1] = gmroute_byte(out - trace->port);
        *MEM_APPEND(search->piles[total].routes, search->piles[total].count) = route;
    }
}

size_t paths_between(const struct fabric *fabric, uint32_t from, uint32_t to,
                     struct gmroute *routes, size_t most)
{
    struct search search = search_begin(fabric);
    size_t found = 0;

    *MEM_APPEND(search.piles[0].routes, search.piles[0].count) = (struct gmroute){0};
    for (struct pile *pile = search.piles; pile < search.piles + COUNT_OF(search.piles); pile++)
        while (pile->count > 0 && found < most) {
            const struct gmroute route = pile->routes[--pile->count];
            struct trace trace;
            trace_route(fabric, from, &route, &trace);
            if (trace_reaches(&trace, to))
                routes[found++] = route;
            else if (trace.end == TRACE_OUT_OF_BYTES)
                extend(&search, to, route, &trace);
        }
    search_end(&search);
    return found;
}

/* Walks from a host down the measured distances, and writes the route for the other direction. */
static struct gmroute route_to(const struct search *search, uint32_t host)
{
    const struct fabric_node *const nodes = search->fabric->nodes;
    const struct fabric_port *cable = &nodes[host].ports[0];

    if (!usable(cable) || search->distance[cable->peer] == FAR)
        return (struct gmroute){.length = GMROUTE_NONE};
    struct gmroute route = {.length = search->distance[cable->peer]};
    for (int left = route.length - 1; left >= 0; left--) {
        const struct fabric_port *const ports = nodes[cable->peer].ports;
        int in = 0;
        while (!usable(&ports[in]) || search->distance[ports[in].peer] != left)
            in++;
        route.bytes[left] = gmroute_byte(cable->peer_port - in);
        cable = &ports[in];
    }
    return route;
}

struct gmroute *paths_table(const struct fabric *fabric, uint32_t from)
{
    struct gmroute *const table = mem_alloc(fabric->host_count, sizeof *table);
    struct search search = search_begin(fabric);

    measure(&search, from, NULL);
    for (uint32_t i = 0; i < fabric->host_count; i++)
        if (!trace_stays_home(fabric, from, fabric->hosts[i], &(struct gmroute){0}))
            table[i] = route_to(&search, fabric->hosts[i]);
    search_end(&search);
    return table;
}
