/* Environments, held as lists of NAME=VALUE. */
#ifndef BASE_ENV_H
#define BASE_ENV_H

#include "base/strvec.h"

/* Returns name's value in a NULL-terminated environment, which may be NULL; NULL if unset. */
const char *env_get(char *const *env, const char *name);
/* Returns the name in an entry, to free: up to its "=" or, if it has none, its first space. */
char *env_name(const char *entry);
/* Sets name, or removes it if value is NULL. */
void env_set(struct strvec *env, const char *name, const char *value);

#endif
