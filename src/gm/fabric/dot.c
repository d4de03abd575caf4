#include "gm/fabric/dot.h"

#include <stdlib.h>

#define WAY_COLOUR "\"#0b62d6\""
#define FAULT_COLOUR "\"#c62828\""

/* Writes a quoted label in which Graphviz finds no escape or entity. */
static void write_label(FILE *out, const char *text)
{
    fputs("label=\"", out);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            fputc('\\', out);
        fputc(*text, out);
        if (*text == '&')
            fputs("amp;", out);
    }
    fputc('"', out);
}

/* Tells whether the packet's nth cable, from 0, is the one that leaves this port. */
static bool leaves_by(const struct trace *trace, unsigned n, uint32_t node, unsigned port)
{
    if (n == 0)
        return node == trace->from;
    return trace->hops[n - 1].node == node && trace->hops[n - 1].out == (int)port;
}

static void write_node(FILE *out, const struct fabric *fabric, uint32_t index,
                       const struct trace *trace)
{
    fprintf(out, "    n%u [", index);
    write_label(out, fabric->nodes[index].name);
    if (fabric->nodes[index].is_switch)
        fputs(", shape=box, style=filled, fillcolor=\"#eeeeee\"", out);
    if (trace && index == trace->at && trace->end != TRACE_ARRIVED)
        fputs(", penwidth=3, color=" FAULT_COLOUR, out);
    else if (trace && (index == trace->at || index == trace->from))
        fputs(", penwidth=3, color=" WAY_COLOUR, out);
    fputs("];\n", out);
}

/* A cable that the packet crosses has arrows, and the numbers of those crossings. */
static void write_cable(FILE *out, uint32_t node, unsigned port, const struct fabric_port *cable,
                        const struct trace *trace)
{
    bool forward = false, back = false;

    fprintf(out, "    n%u -- n%u [taillabel=\" %u \", headlabel=\" %u \"", node, cable->peer, port,
            cable->peer_port);
    for (unsigned n = 0; trace && n < trace_cables(trace); n++) {
        const bool goes = leaves_by(trace, n, node, port);
        const bool comes = leaves_by(trace, n, cable->peer, cable->peer_port);
        if (goes || comes)
            fprintf(out, "%s #%u", forward || back ? "" : ", label=\"", n + 1);
        forward |= goes;
        back |= comes;
    }
    if (forward || back)
        fprintf(out, " \", dir=%s, penwidth=3, color=" WAY_COLOUR ", fontcolor=" WAY_COLOUR,
                forward && back ? "both"
                : forward       ? "forward"
                                : "back");
    if (cable->down)
        fputs(", label=\" down \", style=dashed, color=" FAULT_COLOUR ", fontcolor=" FAULT_COLOUR,
              out);
    fputs("];\n", out);
}

void dot_write(FILE *out, const struct fabric *fabric, const struct trace *trace)
{
    fputs("graph fabric {\n"
          "    graph [fontname=Helvetica, nodesep=0.8, ranksep=0.8, overlap=false];\n"
          "    node [fontname=Helvetica];\n"
          "    edge [fontname=Helvetica, fontsize=10, labelfontcolor=black, labeldistance=1.6];\n",
          out);
    if (trace) {
        char *const verdict = trace_verdict(fabric, trace);
        fputs("    ", out);
        write_label(out, verdict);
        fputs(";\n", out);
        free(verdict);
    }
    for (uint32_t i = 0; i < fabric->node_count; i++)
        write_node(out, fabric, i, trace);
    for (uint32_t i = 0; i < fabric->node_count; i++)
        for (unsigned port = 0; port < fabric->nodes[i].port_count; port++) {
            const struct fabric_port *const cable = &fabric->nodes[i].ports[port];
            if (cable->cabled && (cable->peer > i || (cable->peer == i && cable->peer_port > port)))
                write_cable(out, i, port, cable, trace);
        }
    fputs("}\n", out);
}
