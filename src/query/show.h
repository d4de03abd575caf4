/* One file's view, in each of the ways that the units have it. */
#ifndef QUERY_SHOW_H
#define QUERY_SHOW_H

#include "query/subject.h"
#include "query/variants.h"

/* Fills editions, whose units index the subject's. With a function's name, which may be NULL, each
 * holds only its definitions, and is empty if it has none; the names that are defined go to
 * functions. False if some unit could not answer. */
bool show_editions(const struct subject *subject, enum view view, const char *function,
                   struct editions *editions, struct strvec *functions);

#endif
