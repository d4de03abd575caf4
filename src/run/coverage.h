/* Asks whether a run has met every unit that a build from a clean tree compiles. */
#ifndef RUN_COVERAGE_H
#define RUN_COVERAGE_H

#include "record/ledger.h"

/* Tells whether another make, in that pass, might compile something that has not been yet. */
bool coverage_wants(const struct ledger *ledger, enum pass pass);
/* Tells whether a file that a unit read was rewritten afterwards. */
bool coverage_saw_race(const struct ledger *ledger);
/* Adds to config's problems each sign of a unit that was missed. The ledger must have been judged.
 */
void coverage_check(const struct ledger *ledger, struct config *config);
/* Returns an earlier build's object that this one neither made again nor linked, or NULL. */
const char *coverage_find_leftover(const struct ledger *ledger);

#endif
