/* A -D or an -U acts before the first line of a unit, so any header can undo it. */
#ifndef QUERY_WHATIF_H
#define QUERY_WHATIF_H

#include "query/trace/trace.h"

/* Warns where the unit's files give another meaning to a macro that one of the words, -DNAME,
 * -DNAME=VALUE or -UNAME, has set. Each warning is given once. The trace must have its macros. */
void whatif_warn(const struct trace *trace, const struct strvec *words);

#endif
