/* Decides whether to run the build again in the same sandbox, to meet the units of a clean tree. */
#ifndef JUDGE_PASSES_H
#define JUDGE_PASSES_H

#include "run/judge/inventory.h"

/* Tells whether another make, in that pass, might compile something that has not been yet. */
bool passes_wanted(const struct history *history, const struct inventory *inventory,
                   enum pass pass);

#endif
