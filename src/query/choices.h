/* How a user can pick one of a file's several texts. */
#ifndef QUERY_CHOICES_H
#define QUERY_CHOICES_H

#include "query/subject.h"
#include "query/variants.h"

/* Returns, for each edition, the options that each choose it: by configuration or target where
 * that is enough, and otherwise by unit. The editions' units index the subject's. */
struct strvec *choices_of(const struct selection *selection, const struct subject *subject,
                          const struct editions *editions);

#endif
