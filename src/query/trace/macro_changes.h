/* The changes of a unit's macros, from the events of its output. */
#ifndef TRACE_MACRO_CHANGES_H
#define TRACE_MACRO_CHANGES_H

#include "query/trace/filemap.h"

/* A macro as #pragma push_macro found it. */
struct pushed {
    uint32_t id, moment;
};

struct macro_changes {
    struct trace *trace;
    struct strvec words; /* under a profile, the options that are the user's */
    struct pushed *pushed;
    size_t pushed_count;
};

/* Starts on a trace that has its reel. */
void macro_changes_open(struct macro_changes *changes, struct trace *trace,
                        const struct filemap *filemap);
/* Takes an EVENT_MACRO, EVENT_PUSH, EVENT_POP or EVENT_HAS, which happened at that place. */
void macro_changes_take(struct macro_changes *changes, const struct event *event,
                        const struct origin *origin);
/* Frees what macro_changes_open made, if it was called. */
void macro_changes_close(struct macro_changes *changes);

#endif
