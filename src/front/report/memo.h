/* Works out each different outcome of a file only once, for all units and all later reports.
 *
 * An outcome follows from the file's text, what the compiler printed for it, and the macros that
 * were looked up on the way. The first two are cheap to digest. The last are known only afterwards,
 * so they are kept as *questions*, such as "SIZE, at line 12". Another unit with the same text and
 * output is asked those questions, and if it gives the same answers it has the same outcome.
 * A unit that is still as recorded is not even asked, once it has answered for an earlier report.
 */
#ifndef REPORT_MEMO_H
#define REPORT_MEMO_H

#include "front/report/pool.h"
#include "lang/value/target.h"
#include "query/trace/trace.h"

/* What is known of one file. {0} is an empty one. */
struct memo {
    struct map questions; /* from a key to a struct buf, which is empty if the store has none */
    struct map outcomes;  /* from a key to a number in the pool, as JSON */
    const struct source *source; /* the last that was met, and its text's digest */
    struct digest text;
    struct store *store;
};

/* One unit's visit to the memos of its files. */
struct memo_visit {
    struct value_target target;
    struct digest key;    /* of its answers in the store; {0} if the unit is not as recorded */
    struct buf then, now; /* for each inclusion, the digest of its output and its outcome's key */
};

/* Starts a visit. */
void memo_begin(struct memo_visit *visit, const struct trace *trace);
/* Returns the number of an inclusion's outcome in a pool, which must be the same at each call. The
 * number stays the memo's. */
json_t *memo_outcome(struct memo *memo, struct memo_visit *visit, const struct inclusion *inclusion,
                     struct pool *pool);
/* Ends a visit. */
void memo_end(struct memo_visit *visit);
/* Appends one of the file's texts, painted. A unit must have visited. */
void memo_print_text(const struct memo *memo, const struct source *source, struct buf *out);
/* Frees what a memo holds. It can still be used, and then asks the store again. */
void memo_free(struct memo *memo);

#endif
