/* What may be run for a foreign record, one that no run of ours wrote where it now lies. Anybody
 * may have written its every word, so all is refused that is not listed as harmless. A unit's
 * compiler and a configuration's build are each started in one place, and each asks here first.
 *
 * Both checks pass for a record that is not foreign. They put our own search paths into env, and
 * return NULL, or a message to free that shows what would run. */
#ifndef TRACE_TRUST_H
#define TRACE_TRUST_H

#include "record/config.h"

/* Passes a compiler on our PATH, with options that run and load nothing else. */
char *trust_compiler(const struct unit *unit, struct strvec *env);
/* Passes the own build of a tree that is the reader's, with goals and plain settings. */
char *trust_build(const struct config *config, const char *out, struct strvec *env);

#endif
