/* One attempt, in its sandbox, as the trials of carried files see it. */
#ifndef RUN_TRIAL_H
#define RUN_TRIAL_H

#include "run/builder.h"
#include "run/judge/history.h"
#include "run/ledger.h"

struct trial {
    struct ledger *ledger;
    const struct request *request;
    const struct builder *builder;
    const char *out;    /* absolute */
    const char *folder; /* in which the build starts */
    const struct history *history;
};

#endif
