/* Finds the compilers that gmpp does not know, by what they did: such a program was given a source,
 * and its line left code that has no unit. */
#ifndef JUDGE_STRANGERS_H
#define JUDGE_STRANGERS_H

#include "run/judge/history.h"

/* Adds a problem to config for each such program, and what it made to the set accounted. read is
 * the set of files that units read. */
void strangers_check(const struct history *history, const struct map *read, struct config *config,
                     struct map *accounted);

#endif
