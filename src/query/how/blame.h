/* Finds the single changes that could bring a need closer to being met.
 *
 *     #if BOARD_B                 For `#ifdef HAS_DMA` to hold, HAS_DMA could be given as a flag,
 *     #define HAS_DMA             or its dead #define could be made live, which leads on to
 *     #endif                      BOARD_B.
 *
 * Whatever meets the need has to touch one of the names that are met on this way. */
#ifndef HOW_BLAME_H
#define HOW_BLAME_H

#include "query/how/guess.h"

/* The changes found so far, so that equal ones have one address. {0} is an empty pool. */
struct change_pool {
    struct map changes;
    struct strvec names;
    const struct strvec *held; /* globs for the names that are not to be changed, or NULL */
    char *obstacle; /* the first macro that stood in the way, and is held or a system header's; or
                       NULL */
};

struct offers {
    const struct change **items; /* the most direct first */
    size_t count;
};

/* Returns the changes that bear on entering a branch, or on keeping out of it. */
struct offers blame_branch(struct guess *guess, struct change_pool *pool, uint32_t branch,
                           bool enters);
/* Frees the changes. */
void blame_free_pool(struct change_pool *pool);

#endif
