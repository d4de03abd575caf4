/* One run of a unit's compiler in a filemap. */
#ifndef TRACE_LAUNCH_H
#define TRACE_LAUNCH_H

#include "query/trace/copies.h"

enum launch_kind {
    LAUNCH_TRACE,   /* with -dD, in English */
    LAUNCH_COMPILE, /* likewise, but with -fsyntax-only in place of -E */
    LAUNCH_PLAIN    /* the unit's own command */
};

struct launch {
    /* Set by the caller: */
    enum launch_kind kind;
    bool is_laid_out; /* the compiler cannot be watched */
    int64_t epoch;    /* for __DATE__ and __TIME__, unless it is 0 or the unit has its own */
    /* Set while it runs: */
    pid_t pid;
    int out, err;
    struct watch watch;
    char *root;
    struct rerun result; /* set when it ends; it has no lookups of our own files */
};

/* Starts the compiler. Returns NULL, or a message to free. */
char *launch_start(struct launch *launch, struct filemap *filemap, const struct plan *plan);
/* Waits for a compiler that started. */
void launch_finish(struct launch *launch, const struct filemap *filemap);

#endif
