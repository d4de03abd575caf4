/* Where a macro that is undefined in one unit would come from. */
#ifndef WHY_LEADS_H
#define WHY_LEADS_H

#include "query/groups.h"
#include "query/trace/trace.h"

struct lead {
    enum lead_kind {
        LEAD_UNDEF,   /* the #undef that removed it; detail is its condition, or NULL */
        LEAD_DEAD,    /* a #define in a branch that this unit skips; detail is its condition */
        LEAD_LATER,   /* a #define that this unit has yet to reach */
        LEAD_HEADER,  /* one in a header that this unit does not include; detail is one that does */
        LEAD_VERSION, /* one in another version of a header; detail is the configuration */
        LEAD_FLAG     /* another unit's flag; detail is the targets that have it */
    } kind;
    char *place; /* FILE:LINE, or the flag */
    char *detail;
};

struct leads {
    struct lead *items;
    size_t count;
};

/* What has been searched so far. Set everything, and leave the rest zero. */
struct lead_finder {
    const struct selection *everything; /* all the recorded units */
    struct groups groups;
    struct map by_name;
};

/* Returns the leads for a name that a condition at a moment found undefined. */
struct leads leads_find(struct lead_finder *finder, const struct trace *trace, uint32_t moment,
                        const char *name);
/* Returns what follows the -D that has the last word on a name in a unit's command, or NULL. */
const char *leads_flag(const struct unit *unit, const char *name);
/* Frees leads. */
void leads_free(struct leads *leads);
/* Frees what a finder has kept. */
void leads_close(struct lead_finder *finder);

#endif
