/* Tells from a unit's text whether it took anything from a clock. Looking for the macros' names
 * would miss one that is pasted together, and would count one that is never expanded. */
#ifndef GATHER_CLOCK_H
#define GATHER_CLOCK_H

#include "record/config.h"

/* Tells whether a text has a string that looks like a date or a time. */
bool clock_may_show(const struct buf *text);
/* Sets the clock, time and text of a unit that was preprocessed between those two times. */
void clock_note_text(struct unit *unit, const char *text_path, time_t start, time_t end);

#endif
