/* Works out each inclusion's `taken` from the marks that the compiler printed. */
#ifndef TRACE_BRANCHES_H
#define TRACE_BRANCHES_H

#include "query/trace/part.h"
#include "query/trace/trace.h"

/* Notes that the text after a directive is live. */
void branches_pass(struct inclusion *inclusion, uint32_t directive);
/* Notes the event that came just before such a mark. */
void branches_note_text(const struct trace *trace, struct inclusion *inclusion,
                        const struct event *before);
/* Fills in what has no mark, once all the output has been read. */
void branches_complete(const struct trace *trace);
/* Tells whether a marked copy of a source would have left a mark. */
bool branches_must_mark(const struct source *source, bool defined_macros);

#endif
