/* Finds the carried files that the build may be able to make, and so are worth hiding. */
#ifndef RUN_SUSPECTS_H
#define RUN_SUSPECTS_H

#include "base/resolver.h"
#include "run/judge/dataflow.h"
#include "run/judge/inventory.h"
#include "run/ledger.h"
#include "run/request.h"

struct search {
    struct ledger *ledger;
    const struct request *request;
    const struct history *history;
    const struct session *session;
    const struct rules *rules;
    struct map tracked;   /* by git; empty outside it */
    struct map unignored; /* outside git, the files that a checkout would have tracked, if known */
    struct resolver *resolver;
    struct map opened;    /* the untracked files that recipes have read */
    struct map read;      /* by units */
    struct dataflow flow; /* traced when it is first needed */
};

/* Guesses whether the build that starts in a folder will find generated files there. A wrong guess
 * costs only time. */
bool suspects_are_likely(const struct session *session, const char *folder);
/* Starts a search in an attempt's sandbox, after a dry run or a build. */
struct search suspects_begin(struct ledger *ledger, const struct history *history, bool is_dry);
/* Enters, as the build's, the new ones that a dry run gives cause to try. */
void suspects_add_foreseen(struct ledger *ledger, const struct history *history);
/* The same for a finished build. In git, enters the rest as the user's. */
void suspects_add_all(struct search *search, const struct inventory *inventory,
                      const struct request *request);

#endif
