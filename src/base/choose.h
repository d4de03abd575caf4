/* Finds the one name that a user means. */
#ifndef BASE_CHOOSE_H
#define BASE_CHOOSE_H

#include "base/strvec.h"

/* Appends the name that equals wanted or, failing that, each that ends in "/wanted". */
void choose_matches(const struct strvec *names, const char *wanted, struct strvec *matches);
/* Appends the only such name or, if there is none and wanted is a glob, each that it matches in the
 * same way. Returns NULL, or a message to free that lists the choices or the near matches; kind is
 * a word for it, such as "target". */
char *choose_some(const char *kind, const struct strvec *names, const char *wanted,
                  struct strvec *chosen);
/* Fatal, with that message, unless there is just one such name. It takes no glob. */
void choose_expect(const char *kind, const struct strvec *names, const char *wanted);

#endif
