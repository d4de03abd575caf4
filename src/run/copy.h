/* The view for systems with no namespaces: a private copy of the tree. */
#ifndef RUN_COPY_H
#define RUN_COPY_H

#include "wire/session.h"

/* Copies the session's first view to under scratch, less gmpp's results in the output folder, and
 * makes the copy its only view. Fatal on failure. */
void copy_view(struct session *session, const char *scratch, const char *out);

#endif
