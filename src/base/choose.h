/* Finds the one name that a user means. */
#ifndef BASE_CHOOSE_H
#define BASE_CHOOSE_H

#include "base/strvec.h"

/* Appends the name that equals wanted or, failing that, each that ends in "/wanted". */
void choose_matches(const struct strvec *names, const char *wanted, struct strvec *matches);
/* Returns the only such name. Otherwise fatal, listing the choices or the near matches; kind is
 * a word for the message, such as "target". */
const char *choose_one(const char *kind, const struct strvec *names, const char *wanted);

#endif
