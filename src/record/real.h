/* OUT/.gmpp/real, where runs keep what they have really compiled and linked; see shim/recall.h. */
#ifndef RECORD_REAL_H
#define RECORD_REAL_H

#include "record/folder.h"

/* Past this, the results that have gone unused for longest are dropped. */
enum { REAL_MOST_BYTES = 512 << 20 };

/* Makes the folder that serves a run, and returns its path; NULL if there can be none. */
char *real_open(const struct folder *folder);
/* Brings that folder within its bound. */
void real_trim(const struct folder *folder);

#endif
