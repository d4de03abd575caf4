/* Runs a unit's compiler with a proposal's flags, on copies of the files with its edits. */
#ifndef HOW_CONFIRM_H
#define HOW_CONFIRM_H

#include "query/how/how.h"
#include "query/how/search.h"

/* Returns NULL if the line is then live, and appends the headers that had to be made up for that.
 * It drops from the proposal any flag that proves needless. Otherwise returns what happened
 * instead, to free. */
char *confirm(const struct how_question *question, struct guess *guess, struct proposal *proposal,
              struct strvec *missing);
/* Returns a change as a flag or as a directive, to free. */
char *confirm_spelling(const struct change *change);

#endif
