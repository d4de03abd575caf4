/* A -D or an -U acts before the first line of a unit, so any header can undo it. */
#ifndef TRACE_WHATIF_H
#define TRACE_WHATIF_H

#include "query/trace/trace.h"

/* Warns where a unit's files give another meaning to a macro that its what-if has set. Each warning
 * is given once, and none for a trace that lacks its macros. */
void whatif_warn(const struct trace *trace);

#endif
