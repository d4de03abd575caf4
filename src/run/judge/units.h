/* Decides, once the build is over, which compiles were units, and of which targets. */
#ifndef JUDGE_UNITS_H
#define JUDGE_UNITS_H

#include "run/judge/history.h"

/* Sets each candidate's unit, and each unit's targets. The build's files must still be there. */
void units_decide(struct history *history);

#endif
