/* The make whose recipe started gmpp. */
#ifndef RUN_OUTER_MAKE_H
#define RUN_OUTER_MAKE_H

#include "base/strvec.h"

/* Makes the environment that which the make with that process id started from, and puts its
 * variables before words. Unless it is gmpp's own make, its -f and the like go there too. */
void outer_make_undo(const char *pid, bool is_gmpps, struct strvec *words);

#endif
