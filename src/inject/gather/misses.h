/* Works out where a compiler that cannot be watched must have looked for headers. */
#ifndef GATHER_MISSES_H
#define GATHER_MISSES_H

#include "record/config.h"

/* Calls visit with each name, as the compiler would spell it, that has a say in which files a unit
 * reads, and with what is there. entered has the files that its text names. Some of the names come
 * from lines that were not live. */
void misses_each(const struct unit *unit, const struct strvec *entered,
                 void (*visit)(const char *name, enum lookup_kind kind, void *context),
                 void *context);

#endif
