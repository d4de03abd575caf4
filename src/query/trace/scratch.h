/* The temporary folder for copies. It is made on first need, and is removed even if the program is
 * interrupted or gives up. */
#ifndef TRACE_SCRATCH_H
#define TRACE_SCRATCH_H

#include "base/buf.h"

#include <stdint.h>

/* Returns the folder's name. From the first call until scratch_close, a signal to stop is only
 * noted. */
const char *scratch_folder(void);
/* Returns a name in the folder that nothing has yet, to free. */
char *scratch_new_name(void);
/* Returns the file that was kept under a key, or NULL. */
const char *scratch_find(const char *key);
/* Writes a file with that time, and keeps it under a key. Returns its name, which lasts until
 * scratch_close and ends with suffix; NULL, with errno, on failure. */
const char *scratch_keep(const char *key, const char *suffix, const struct buf *bytes,
                         int64_t mtime);
/* If a signal to stop came, removes the folder and dies of it. */
void scratch_heed_signals(void);
/* Removes the folder if there is one, and lets signals act again. */
void scratch_close(void);

#endif
