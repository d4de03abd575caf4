/* Traces in the store. One is a short list, under its filemap's key: the dialect, the digests of
 * its parts, and the extras with what was found under each. It holds while they lead to the same.
 */
#ifndef TRACE_STORED_H
#define TRACE_STORED_H

#include "query/trace/filemap.h"

/* What a tracing was asked besides its filemap, and what it found out besides its reel. */
struct terms {
    const char *system_file;
    int64_t epoch; /* what __DATE__ and __TIME__ give */
    bool is_dated; /* one of the files mentions them */
    char *notice;  /* something that the user must be told with each answer, or NULL */
};

/* Gives a trace its dialect and reel, and terms their notice; false if none is stored that holds.
 * Either way, the filemap gains the extras that the stored trace had. */
bool stored_load(struct trace *trace, struct filemap *filemap, struct terms *terms);
/* Stores a trace. */
void stored_save(const struct trace *trace, const struct filemap *filemap,
                 const struct terms *terms);

#endif
