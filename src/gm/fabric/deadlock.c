/* Myrinet switches pass a packet on before its tail is in, so it holds one link while it waits for
 * the next. Take each direction of each link as a vertex, named by the port that it enters, and
 * each turn that some route takes as an edge: the routes can deadlock only if that graph has a
 * cycle. The search keeps its own stack, since a chain of links may be as long as the fabric. */
#include "gm/fabric/deadlock.h"

#include "base/buf.h"
#include "base/mem.h"

#include <stdlib.h>

enum mark { UNSEEN, ON_STACK, CLEARED };

struct frame {
    uint32_t link;
    uint32_t turns_left;
};

static uint32_t link_into(uint32_t node, unsigned port)
{
    return node * FABRIC_MOST_PORTS + port;
}

void deadlock_begin(struct deadlock *deadlock, const struct fabric *fabric)
{
    deadlock->fabric = fabric;
    deadlock->turns = mem_alloc(link_into(fabric->node_count, 0), sizeof *deadlock->turns);
}

void deadlock_add(struct deadlock *deadlock, const struct trace *trace)
{
    const unsigned cables = trace_cables(trace);

    for (unsigned i = 0; i + 1 < cables; i++) {
        const struct trace_hop *const hop = &trace->hops[i];
        deadlock->turns[link_into(hop->node, (unsigned)hop->in)] |= UINT32_C(1) << hop->out;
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

static char *search_from(const struct deadlock *deadlock, uint32_t start, uint8_t *marks,
                         struct frame *stack)
{
    size_t depth = 0;

    stack[depth++] = (struct frame){start, deadlock->turns[start]};
    marks[start] = ON_STACK;
    while (depth > 0) {
        struct frame *const top = &stack[depth - 1];
        if (!top->turns_left) {
            marks[top->link] = CLEARED;
            depth--;
            continue;
        }
        const struct fabric_node *const node =
            &deadlock->fabric->nodes[top->link / FABRIC_MOST_PORTS];
        const struct fabric_port *const out = &node->ports[__builtin_ctz(top->turns_left)];
        const uint32_t next = link_into(out->peer, out->peer_port);
        top->turns_left &= top->turns_left - 1;
        if (marks[next] == ON_STACK)
            return describe_ring(deadlock->fabric, stack, depth, next);
        if (marks[next] == UNSEEN) {
            stack[depth++] = (struct frame){next, deadlock->turns[next]};
            marks[next] = ON_STACK;
        }
    }
    return NULL;
}

char *deadlock_find(const struct deadlock *deadlock)
{
    const uint32_t links = link_into(deadlock->fabric->node_count, 0);
    uint8_t *const marks = mem_alloc(links, sizeof *marks);
    struct frame *const stack = mem_alloc(links, sizeof *stack);
    char *ring = NULL;

    for (uint32_t link = 0; link < links && !ring; link++)
        if (marks[link] == UNSEEN)
            ring = search_from(deadlock, link, marks, stack);
    free(marks);
    free(stack);
    return ring;
}

void deadlock_end(struct deadlock *deadlock)
{
    free(deadlock->turns);
    deadlock->turns = NULL;
}
