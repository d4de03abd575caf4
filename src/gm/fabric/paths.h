/* Finds routes. They pass no switch twice, use no link that is down, and have at most 24 hops. */
#ifndef GM_FABRIC_PATHS_H
#define GM_FABRIC_PATHS_H

#include "gm/fabric/fabric.h"

/* Puts up to most routes between two hosts in routes, shortest first, and returns how many. */
size_t paths_between(const struct fabric *fabric, uint32_t from, uint32_t to,
                     struct gmroute *routes, size_t most);
/* Returns a table as a mapper would fill it, to free: for each of fabric->hosts, a shortest route
 * from this host, or GMROUTE_NONE. */
struct gmroute *paths_table(const struct fabric *fabric, uint32_t from);

#endif
