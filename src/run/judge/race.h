/* Looks for evidence that a build's rules got in each other's way, as happens when a Makefile that
 * was written for one job is given several. */
#ifndef JUDGE_RACE_H
#define JUDGE_RACE_H

#include "run/judge/history.h"

/* Returns what shows a race in the journal, as a clause; NULL if nothing does. failed
 * says that the build or a unit did. complaint is an error of make's own, or "". */
char *race_find(const struct history *history, bool failed, const char *complaint);

#endif
