/* Decides, once the build is over, which compiles were units, and of which targets. */
#ifndef RECORD_VERDICT_H
#define RECORD_VERDICT_H

#include "record/ledger.h"

/* Sets each candidate's unit, and each unit's targets. The build's files must still be there. */
void verdict_judge(struct ledger *ledger);

#endif
