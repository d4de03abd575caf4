/* Finds a ring of links in which packets can wait for each other for ever. */
#ifndef GM_FABRIC_DEADLOCK_H
#define GM_FABRIC_DEADLOCK_H

#include "gm/fabric/trace.h"

struct deadlock {
    const struct fabric *fabric;
    uint32_t *turns; /* for each port of each node, a bit for each port that its packets leave by */
};

/* Starts with no routes. */
void deadlock_begin(struct deadlock *deadlock, const struct fabric *fabric);
/* Adds the turns that a packet takes. */
void deadlock_add(struct deadlock *deadlock, const struct trace *trace);
/* Returns one ring, as "s0:7 -> s1:4 -> s2:0 -> s0:7" (ports left by), to free; or NULL. */
char *deadlock_find(const struct deadlock *deadlock);
/* Frees the turns. */
void deadlock_end(struct deadlock *deadlock);

#endif
