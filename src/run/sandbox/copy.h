/* The sandbox for systems with no namespaces: a private copy of the tree. */
#ifndef SANDBOX_COPY_H
#define SANDBOX_COPY_H

#include "base/strvec.h"
#include "inject/wire/session.h"

/* What earlier attempts have shown that the sandbox needs. */
struct copy_extras {
    char paths[SESSION_MOST_ROOTS - 1][PATH_MAX];  /* empty strings end the list */
    char layers[SESSION_MOST_ROOTS - 1][PATH_MAX]; /* the same, for an overlay */
    bool opens_temporary;                          /* see the session's */
    bool cannot_mount;                             /* there is a namespace, but it is of no use */
};

/* Copies the session's first root and the extras to under its scratch folder, less gmpp's results
 * in the output folder, and makes the copies its only roots. Fatal on failure. */
void copy_sandbox(struct session *session, const char *out, const struct copy_extras *extras);
/* Leads the home folder, the caches and the extras in a build's environment into the copy. */
void copy_redirect(const struct session *session, struct strvec *env);

#endif
