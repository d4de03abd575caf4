/* Tells the user what a run cost beyond preprocessing: its real compiles, and its restarts. */
#ifndef RUN_EXPLAIN_H
#define RUN_EXPLAIN_H

#include "run/judge/history.h"

/* Prints a line for each real compile in a judged history, with its reason. config has its tree. */
void explain_compiles(const struct history *history, const struct config *config);
/* Returns the summary's line, for a run that was started that many times; NULL if it was started
 * once and no more than a tenth of its units were really compiled. A second line names a goal that
 * stops short of those compiles. */
char *explain_cost(struct history *history, const struct config *config, unsigned attempts,
                   bool has_explained);

#endif
