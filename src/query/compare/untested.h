/* The changed lines that no unit of a comparison's second sides compiles. */
#ifndef COMPARE_UNTESTED_H
#define COMPARE_UNTESTED_H

#include "query/compare/compare.h"
#include "query/compare/patch.h"
#include "query/compare/stretches.h"

/* Finds them outside the excluded files, tracing more units if it must. patch is NULL unless the
 * sides are a patch's; then new files count too and, with a revision, so do those that no unit
 * reads, unless they are below the output folder. Returns NULL, or a message to free. */
char *untested_find(struct stretches *untested, struct comparison *comparison,
                    const struct patch *patch, const char *out, const struct strvec *excluded);
/* Returns why nothing compiles a stretch, to free. */
char *untested_reason(const struct stretch *stretch);

#endif
