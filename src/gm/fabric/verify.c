/* Myrinet switches pass a packet on before its tail is in, so it holds one link while it waits for
 * the next. Take each direction of each link as a vertex, named by the port that it enters, and
 * each turn that some route takes as an edge: the routes can deadlock only if that graph has a
 * cycle. The search keeps its own stack, since a chain of links may be as long as the fabric. */
#include "gm/fabric/verify.h"

#include "base/buf.h"
#include "base/mem.h"
#include "gm/fabric/routesfile.h"
#include "gm/fabric/trace.h"

#include <stdlib.h>

struct verifier {
    const struct fabric *fabric;
    const struct reader *reader;
    FILE *out;
    struct verify_result *result;
    uint32_t *turns; /* for each port of each node, a bit for each port that its packets leave by */
    uint32_t source;
};

enum mark { UNSEEN, ON_STACK, CLEARED };

struct frame {
    uint32_t link;
    uint32_t turns_left;
};

static uint32_t link_into(uint32_t node, unsigned port)
{
    return node * FABRIC_MOST_PORTS + port;
}

/* Adds the turns that a packet takes. */
static void add_turns(struct verifier *verifier, const struct trace *trace)
{
    const unsigned cables = trace_cables(trace);

    for (unsigned i = 0; i + 1 < cables; i++) {
        const struct trace_hop *const hop = &trace->hops[i];
        verifier->turns[link_into(hop->node, (unsigned)hop->in)] |= UINT32_C(1) << hop->out;
    }
}

static void describe_link(struct buf *text, const struct fabric *fabric, uint32_t link)
{
    const struct fabric_port *const port =
        &fabric->nodes[link / FABRIC_MOST_PORTS].ports[link % FABRIC_MOST_PORTS];
    buf_format(text, "%s:%u", fabric->nodes[port->peer].name, port->peer_port);
}

/* Describes the ring that runs from a link in the stack to the stack's top. */
static char *describe_ring(const struct fabric *fabric, const struct frame *stack, size_t depth,
                           uint32_t link)
{
    struct buf text = {0};
    size_t i = 0;

    while (stack[i].link != link)
        i++;
    for (; i < depth; i++) {
        describe_link(&text, fabric, stack[i].link);
        buf_add_text(&text, " -> ");
    }
    describe_link(&text, fabric, link);
    return buf_take(&text);
}

static char *search_from(const struct verifier *verifier, uint32_t start, uint8_t *marks,
                         struct frame *stack)
{
    size_t depth = 0;

    stack[depth++] = (struct frame){start, verifier->turns[start]};
    marks[start] = ON_STACK;
    while (depth > 0) {
        struct frame *const top = &stack[depth - 1];
        if (!top->turns_left) {
            marks[top->link] = CLEARED;
            depth--;
            continue;
        }
        const struct fabric_node *const node =
            &verifier->fabric->nodes[top->link / FABRIC_MOST_PORTS];
        const struct fabric_port *const out = &node->ports[__builtin_ctz(top->turns_left)];
        const uint32_t next = link_into(out->peer, out->peer_port);
        top->turns_left &= top->turns_left - 1;
        if (marks[next] == ON_STACK)
            return describe_ring(verifier->fabric, stack, depth, next);
        if (marks[next] == UNSEEN) {
            stack[depth++] = (struct frame){next, verifier->turns[next]};
            marks[next] = ON_STACK;
        }
    }
    return NULL;
}

/* Returns one ring, as "s0:7 -> s1:4 -> s2:0 -> s0:7" (ports left by), to free; or NULL. */
static char *find_ring(const struct verifier *verifier)
{
    const uint32_t links = link_into(verifier->fabric->node_count, 0);
    uint8_t *const marks = mem_alloc(links, sizeof *marks);
    struct frame *const stack = mem_alloc(links, sizeof *stack);
    char *ring = NULL;

    for (uint32_t link = 0; link < links && !ring; link++)
        if (marks[link] == UNSEEN)
            ring = search_from(verifier, link, marks, stack);
    free(marks);
    free(stack);
    return ring;
}

static uint32_t find_host(void *context, const char *name)
{
    const struct verifier *const verifier = context;
    return fabric_find_host(verifier->fabric, name);
}

static void report_miss(const struct verifier *verifier, const struct routesfile_route *route,
                        const struct trace *trace)
{
    const struct fabric_node *const nodes = verifier->fabric->nodes;
    char *const verdict = trace_verdict(verifier->fabric, trace);

    fprintf(verifier->out, "%s:%zu: %s to %s by %s: %s\n", verifier->reader->name,
            verifier->reader->line, nodes[route->from].name, nodes[route->to].name,
            gmroute_deltas(&route->route).text, verdict);
    free(verdict);
}

static void visit(void *context, const struct routesfile_route *route)
{
    struct verifier *const verifier = context;
    struct verify_result *const result = verifier->result;
    struct trace trace;

    result->routes++;
    if (route->from != verifier->source) {
        verifier->source = route->from;
        result->sources++;
        result->unrouted += verifier->fabric->host_count;
    }
    result->unrouted -= route->rank == 0;
    if (trace_stays_home(verifier->fabric, route->from, route->to, &route->route))
        return;
    trace_route(verifier->fabric, route->from, &route->route, &trace);
    add_turns(verifier, &trace);
    if (!trace_reaches(&trace, route->to)) {
        result->misses++;
        report_miss(verifier, route, &trace);
    }
}

bool verify_routes(const struct fabric *fabric, struct reader *reader, FILE *out,
                   struct verify_result *result)
{
    struct verifier verifier = {
        .fabric = fabric, .reader = reader, .out = out, .result = result, .source = FABRIC_NONE};
    const struct routesfile_visitor visitor = {find_host, visit, &verifier, fabric->node_count};

    *result = (struct verify_result){0};
    verifier.turns = mem_alloc(link_into(fabric->node_count, 0), sizeof *verifier.turns);
    const bool whole = routesfile_read(reader, &visitor) &&
                       (result->routes > 0 || reader_fail_at(reader, 0, "the file has no route"));
    if (whole)
        result->ring = find_ring(&verifier);
    free(verifier.turns);
    return whole;
}
