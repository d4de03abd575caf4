/* Tells from a unit's text whether it took anything from a clock. Looking for the macros' names
 * would miss one that is pasted together, and would count one that is never expanded. */
#ifndef GATHER_CLOCK_H
#define GATHER_CLOCK_H

#include "record/config.h"

/* Tells whether a text has a string that looks like a date or a time. */
bool clock_may_show(const struct buf *text);
/* Returns, as enum unit_clock, what some lines took from the clock since that time. */
unsigned clock_shown(const struct unit *unit, const char *lines, size_t length, time_t start);

#endif
