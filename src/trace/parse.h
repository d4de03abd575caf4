/* Turns the output of a replayed command into a trace. */
#ifndef TRACE_PARSE_H
#define TRACE_PARSE_H

#include "trace/mirror.h"
#include "trace/trace.h"

/* Fills a trace from its output. Returns NULL or, to free, how the pass left the recorded one. */
char *parse_trace(struct trace *trace, const struct record *record, const struct mirror *mirror,
                  const char *probe);

#endif
