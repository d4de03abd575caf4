/* The sandbox for systems with no namespaces: a private copy of the tree. */
#ifndef SANDBOX_COPY_H
#define SANDBOX_COPY_H

#include "inject/wire/session.h"

/* Copies the session's first root to under scratch, less gmpp's results in the output folder, and
 * makes the copy its only root. Fatal on failure. */
void copy_sandbox(struct session *session, const char *scratch, const char *out);

#endif
