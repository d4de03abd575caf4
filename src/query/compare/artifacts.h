/* How the images of a match differ, apart from their units: in links, assembly and recipes. */
#ifndef COMPARE_ARTIFACTS_H
#define COMPARE_ARTIFACTS_H

#include "query/compare/sides.h"

/* Sets the match's image changes. Excluded files do not count. */
void artifacts_compare(struct match *match, const struct strvec *excluded);

#endif
