/* Finds the hidden files that a build did not make again as its own; see run/carried.c. */
#ifndef RUN_MISFITS_H
#define RUN_MISFITS_H

#include "run/judge/history.h"
#include "run/ledger.h"

/* Judges the hidden ones among files, which are some of the ledger's suspects, by what a build did
 * without them. Returns one that is now to be kept, or NULL if none is. */
const struct suspect *misfits_take_back(struct ledger *ledger, const struct map *files,
                                        const struct history *history, bool failed);

#endif
