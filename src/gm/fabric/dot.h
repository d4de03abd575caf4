/* A fabric as a Graphviz picture. */
#ifndef GM_FABRIC_DOT_H
#define GM_FABRIC_DOT_H

#include "gm/fabric/trace.h"

#include <stdio.h>

/* Writes the graph, with a packet's way marked unless trace is NULL. */
void dot_write(FILE *out, const struct fabric *fabric, const struct trace *trace);

#endif
