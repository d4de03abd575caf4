/* Under -Werror, a patch can break a build and change no token: it may define a macro a second
 * time, or test one that is undefined. A trace is taken without warnings, and does not show that.
 */
#ifndef COMPARE_WARNINGS_H
#define COMPARE_WARNINGS_H

#include "query/compare/sides.h"

/* Runs the command of each such unit that has been edited and has the same tokens as before, and
 * makes the pair's verdict PAIR_FAILED if that fails. With stops_early, one a match is enough. */
void warnings_check(struct unit_pairs *pairs, bool stops_early);

#endif
