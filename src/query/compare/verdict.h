/* What a patch means for each board: whether it must be built, and why. */
#ifndef COMPARE_VERDICT_H
#define COMPARE_VERDICT_H

#include "query/compare/difference.h"

struct verdict {
    const struct config *config;
    enum outlook outlook;
    const char *reason;     /* one line; empty if it is the same */
    bool is_in_doubt;       /* it may have changes besides these */
    struct indices changes; /* into the list of them all */
};

struct verdicts {
    struct verdict *items; /* by name */
    size_t count;
    struct strvec changes; /* each distinct line or remark, in a few words such as "radio.c:40" */
};

/* Returns the verdicts of a patch's difference. Here any change of flags counts. */
struct verdicts verdict_all(const struct difference *difference);
/* Returns {config, variables, verdict, reason}. */
json_t *verdict_to_json(const struct verdict *verdict);

#endif
