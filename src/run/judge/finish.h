/* Finds what decides a build's images besides its units; see record/image.h. */
#ifndef JUDGE_FINISH_H
#define JUDGE_FINISH_H

#include "run/judge/history.h"

/* Sets the artifacts of a configuration that has only its tree, and their inputs, while the
 * build's files are still there. The history must have been judged. */
void finish_find(const struct history *history, struct config *config);

#endif
