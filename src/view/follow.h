/* Turns the output of a replayed command into a trace. */
#ifndef VIEW_FOLLOW_H
#define VIEW_FOLLOW_H

#include "view/mirror.h"
#include "view/trace.h"

/* Fills a trace from its output. Returns NULL or, to free, how the pass left the recorded one. */
char *follow_output(struct trace *trace, const struct record *record, const struct mirror *mirror,
                    const char *probe);

#endif
