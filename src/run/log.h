/* Picks from the build's log what the user should see. */
#ifndef RUN_LOG_H
#define RUN_LOG_H

#include "inject/wire/session.h"

/* Returns an account of its failure: the lines that led to its first error, and any advice. */
char *log_failure(const struct session *session, int status);
/* Returns make's first error if it is its own, such as a missing rule, and no recipe's; or "". */
const char *log_complaint(const struct session *session);
/* Returns the log's last lines, each indented on a new line; empty if there are none. */
char *log_tail(const struct session *session);

#endif
