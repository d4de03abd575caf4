/* Fills in a run's session. */
#ifndef RUN_SETUP_H
#define RUN_SETUP_H

#include "run/request.h"
#include "wire/session.h"

/* Returns a session that so far knows only the compilers: those of the request, and then those
 * that the built-in profiles name. Fatal for an unknown profile. */
struct session *setup_compilers(const struct request *request);
/* Returns the request's tree, resolved; fatal if it is no folder. */
char *setup_tree(const struct request *request);
/* Sets the session's start, if it has none. What is written from now on counts as the build's. */
void setup_start(struct session *session);
/* Starts a session, gives it its files under scratch, and returns the shared map of it. */
struct session *setup_share(struct session *session, const char *scratch, const char *stage);
/* Puts the hook, the shim and the fragment where the build can neither change them nor trip over
 * their names. The session's roots must be set. */
void setup_parts(struct session *session, const char *scratch);
/* Copies text into one of a session's fields; fatal if it is too long. */
void setup_field(char *field, size_t size, const char *text);
#define SETUP_FIELD(field, text) setup_field(field, sizeof(field), text)

#endif
