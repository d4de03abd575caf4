/* Asks, when a build is over, whether all that it compiled has a unit. */
#ifndef JUDGE_AUDIT_H
#define JUDGE_AUDIT_H

#include "run/judge/inventory.h"

/* Adds to config's problems each sign of a unit that was missed, and to its caveats the objects
 * that have no unit for a good reason. The units must have been decided and put into config. */
void audit_check(const struct history *history, const struct inventory *inventory,
                 struct config *config);
/* Likewise for the entries of a compilation database that gave no unit. */
void audit_entries(const struct history *history, struct config *config);

#endif
