/* Tells a slip of the fingers from a name's sibling. USE_TELEMTRY is a slip for USE_TELEMETRY, but
 * USE_UART9 is none for USE_UART8, nor DMA_TX for DMA_RX. */
#ifndef LINT_SLIP_H
#define LINT_SLIP_H

#include "base/map.h"

struct speller {
    struct map parts; /* from each run of letters in the right names to a size_t, its count */
    /* Tells whether a name is one that may have been meant. */
    bool (*accepts)(const char *name, const void *context);
    const void *context;
    const char
        *text; /* the file that has the name, or NULL; its other names' parts are words too */
};

/* Adds the parts of a name that is right. */
void slip_learn(struct speller *speller, const char *name);
/* Returns the name for which one is a slip, to free; or NULL. */
char *slip_find(const struct speller *speller, const char *name);

#endif
