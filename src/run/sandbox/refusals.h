/* What came of the writes that the sandbox refused. */
#ifndef SANDBOX_REFUSALS_H
#define SANDBOX_REFUSALS_H

#include "run/judge/history.h"
#include "run/sandbox/copy.h"

/* Adds to extras what would let the refused writes succeed, and returns
 * the first such path. NULL if another attempt would do no better. */
const char *refusals_remedy(const struct history *history, bool build_failed,
                            struct copy_extras *extras);
/* Returns a message if a build in a private copy depends on the original tree; or NULL. */
char *refusals_find_original(const struct history *history);
/* Adds a problem for a refusal that broke the build or may have changed a text, a caveat for any
 * other, and caveats for what this sandbox could not keep in. */
void refusals_report(const struct history *history, bool build_failed, struct config *config);

#endif
