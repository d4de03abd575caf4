/* Text that an editor holds and has not saved. To the check of freshness and to every query in this
 * process, it is what the file contains. */
#ifndef RECORD_UNSAVED_H
#define RECORD_UNSAVED_H

#include "base/buf.h"

/* Gives a file other contents, which must last. Call it before any record is loaded. */
void unsaved_set(const char *path, const struct buf *text);
/* Tells whether the file that a path leads to has such contents. */
bool unsaved_has(const char *path);
/* Appends those contents or, if there are none, the file's own; false, with errno, on an error. */
bool unsaved_read_file(struct buf *text, const char *path);

#endif
