/* Finds what decides a build's images besides its units; see record/image.h. */
#ifndef JUDGE_FINISH_H
#define JUDGE_FINISH_H

#include "run/judge/build_inputs.h"

/* Sets the artifacts of a configuration that has only its tree, and their inputs, while the
 * build's files are still there. The history must have been judged, and inputs gathered. What goes
 * into an artifact that has a say is added to those. */
void finish_find(const struct history *history, struct build_inputs *inputs, struct config *config);

#endif
