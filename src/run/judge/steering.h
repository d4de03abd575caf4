/* Finds the sources whose code has a say in the build itself. */
#ifndef JUDGE_STEERING_H
#define JUDGE_STEERING_H

#include "run/judge/history.h"

/* Appends what compilers read or missed for a probe, or for a host tool or object from which
 * something that a unit or make read was made. The history must have been judged. */
void steering_sources(const struct history *history, struct strvec *paths);

#endif
