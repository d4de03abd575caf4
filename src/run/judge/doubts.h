/* A step that is put off seems to succeed, though it might fail. Where failure would stop the
 * build, no unit is the worse for that. But make may forgive it, for a dash, .IGNORE, -i or
 * -include, and tells nobody. So the steps that may have been probes are done after the build. */
#ifndef JUDGE_DOUBTS_H
#define JUDGE_DOUBTS_H

#include "run/judge/history.h"

/* Does the steps in doubt, in the sandbox. Returns the path of a product that could not be made,
 * or NULL. The history must be judged, and status is the build's. */
const char *doubts_settle(struct history *history, int status);
/* For the judged history of a build with real compiles that succeeded: takes each compile that
 * failed for a probe, and leaves an ENTRY_FORGIVEN for it. */
void doubts_forgive(struct history *history);

#endif
