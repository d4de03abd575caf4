/* Proves that some conditions cannot all be met, whatever the macros are:
 *
 *     #if SIZE > 8
 *     #if SIZE < 4
 *
 * Each macro is given every value that its comparisons can tell apart. A test of any other form is
 * tried both ways, so a contradiction may be missed, but none is made up. */
#ifndef HOW_CLASH_H
#define HOW_CLASH_H

#include "query/how/guess.h"

/* Tells whether the needs contradict each other, and if so cuts them down to those that do. */
bool clash_find(struct guess *guess, struct needs *needs);

#endif
