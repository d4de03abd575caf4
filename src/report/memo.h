/* Works out each different outcome of a file only once, for all units and all later reports.
 *
 * An outcome follows from the file's text, what the compiler printed for it, and the macros that
 * were looked up on the way. The first two are cheap to digest. The last are known only afterwards,
 * so they are kept as *questions*, such as "SIZE, at line 12". Another unit with the same text and
 * output is asked those questions, and if it gives the same answers it has the same outcome. */
#ifndef REPORT_MEMO_H
#define REPORT_MEMO_H

#include "report/pool.h"
#include "value/target.h"

/* What is known of one file. {0} is an empty one. */
struct memo {
    struct map questions; /* from a key to a struct buf, which is empty if the store has none */
    struct map outcomes;  /* from a key to a number in the pool, as JSON */
    const struct source *source; /* the last that was met, and its text's digest */
    struct digest text;
};

/* Returns the number of an inclusion's outcome in a pool, which must be the same at each call. The
 * number stays the memo's. */
json_t *memo_outcome(struct memo *memo, struct value_target *target,
                     const struct inclusion *inclusion, struct pool *pool);
/* Frees a memo. */
void memo_free(struct memo *memo);

#endif
