/* Notices, after an attempt, that an overlay did not behave as the real folders would have. */
#ifndef SANDBOX_SHORTFALL_H
#define SANDBOX_SHORTFALL_H

#include "wire/session.h"

/* Returns why the attempt must be repeated in a private copy, or NULL. Call it after overlay_leave,
 * with the name of the build's log, and with whether the build failed. */
const char *shortfall_find(const struct session *session, const char *log, bool failed);

#endif
