/* Traces in the store. One is a short list, under its world's key: the dialect, the digests of its
 * parts, and the extras with what was found under each. It holds while they lead to the same. */
#ifndef TRACE_STORED_H
#define TRACE_STORED_H

#include "query/trace/world.h"

/* What a pass was asked besides its world, and what it found out besides its reel. */
struct terms {
    const char *system_file;
    int64_t epoch; /* what __DATE__ and __TIME__ give */
    bool is_dated; /* one of the files mentions them */
    char *notice;  /* something that the user must be told with each answer, or NULL */
};

/* Gives a trace its dialect and reel, and terms their notice; false if none is stored that holds.
 * Either way, the world gains the extras that the stored trace had. */
bool stored_load(struct trace *trace, struct world *world, struct terms *terms);
/* Stores a trace. */
void stored_save(const struct trace *trace, const struct world *world, const struct terms *terms);

#endif
