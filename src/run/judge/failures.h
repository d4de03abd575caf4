/* The units that could not be preprocessed, as the user is told of them. */
#ifndef JUDGE_FAILURES_H
#define JUDGE_FAILURES_H

#include "run/judge/history.h"

/* Adds a problem to config, whose tree is set, for each error. One that many units share is given
 * once, with their number. */
void failures_add(const struct history *history, struct config *config);

#endif
