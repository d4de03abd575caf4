/* Chooses between a program and its profile. */
#ifndef RECORD_STAND_IN_H
#define RECORD_STAND_IN_H

#include "cc/profile.h"
#include "wire/session.h"

/* Returns the profile that stands in for the tool at *program, or NULL if the tool itself is to
 * run. Then, if nothing is at that path, *program becomes the one of that name on PATH. */
const struct profile *stand_in_choose(const struct session *session, const char **program);

#endif
