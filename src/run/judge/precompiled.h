/* GCC compiles with x.h.gch wherever it finds that before x.h, but its -E reads the text. So a
 * unit's text is the real one only if the unit read what was precompiled. */
#ifndef JUDGE_PRECOMPILED_H
#define JUDGE_PRECOMPILED_H

#include "run/judge/history.h"

/* Returns the path of a precompiled header for which that is not known to be so, or NULL. The
 * history must have been judged, and not yet assembled. */
char *precompiled_find(const struct history *history);

#endif
