/* Asks whether a run has met every unit that a build from a clean tree compiles. */
#ifndef JUDGE_AUDIT_H
#define JUDGE_AUDIT_H

#include "judge/history.h"

/* Tells whether another make, in that pass, might compile something that has not been yet. */
bool audit_wants(const struct history *history, enum pass pass);
/* Tells whether a file that a unit read was rewritten afterwards. */
bool audit_saw_race(const struct history *history);
/* Adds to config's problems each sign of a unit that was missed. The history must have been judged.
 */
void audit_check(const struct history *history, struct config *config);
/* Returns an earlier build's object that this one neither made again nor linked, or NULL. */
const char *audit_find_leftover(const struct history *history);

#endif
