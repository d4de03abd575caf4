/* Fills in a run's session. */
#ifndef RUN_SETUP_H
#define RUN_SETUP_H

#include "inject/wire/session.h"
#include "run/request.h"

/* Returns a session that so far knows only the compilers: those of the request, and then those
 * that the built-in profiles name. Fatal for an unknown profile. */
struct session *setup_compilers(const struct request *request);
/* Returns the request's tree, resolved; fatal if it is no folder. */
char *setup_tree(const struct request *request);
/* Starts a session, gives it its files under scratch, and returns the shared map of it. */
struct session *setup_share(struct session *session, const char *scratch, const char *stage);
/* Puts the hook, the shim and the fragment where the build can neither change them nor trip over
 * their names. The session's roots must be set. */
void setup_parts(struct session *session, const char *scratch);

#endif
