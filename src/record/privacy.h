/* Results hold copies of the user's files, so they stay out of git and are as private as those. A
 * false result leaves the cause in errno. */
#ifndef RECORD_PRIVACY_H
#define RECORD_PRIVACY_H

#include "record/config.h"

#include <sys/types.h>

/* Takes permissions, given as for umask, from a file or from a folder and all in it. */
bool privacy_narrow(const char *path, mode_t mask);
/* Makes a configuration's folder, and the store, as private as the files that it read and as the
 * store already is. Keeps the folder out of git. */
bool privacy_guard(const struct config *config, const char *out);
/* Makes all that this process goes on to write, in an absolute folder, as private as that. */
void privacy_adopt(const struct config *config, const char *out, const char *folder);
/* Has git ignore an output folder or, if the user keeps other things in it, one folder of ours
 * there. */
bool privacy_hide(const char *out, const char *own);

#endif
