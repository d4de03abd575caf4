/* Notices, after an attempt, that an overlay did not behave as the real folders would have. */
#ifndef SANDBOX_SHORTFALL_H
#define SANDBOX_SHORTFALL_H

#include "inject/wire/session.h"

/* Returns why an attempt under overlays must be repeated in a private copy, or NULL. */
const char *shortfall_find(const struct session *session, bool build_failed);
/* Tells whether the build's log has the words for that errno. */
bool shortfall_log_has(const struct session *session, int error);

#endif
