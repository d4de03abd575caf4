#include "run/restart.h"

#include "base/mem.h"
#include "base/path.h"
#include "run/judge/dataflow.h"
#include "run/judge/passes.h"
#include "run/judge/race.h"
#include "run/log.h"

#include <string.h>

/* A larger build that succeeds is one that people run with -j. What it rewrites, such as a version
 * stamp, it means to. */
enum { MOST_UNITS_TO_DOUBT = 500 };

const char *restart_serially(const struct history *history, int status)
{
    const struct session *const session = history->session;
    const bool failed = status != 0 || history_find(history, ENTRY_FAILED);

    if (session->broken || (!failed && history->candidates.count > MOST_UNITS_TO_DOUBT))
        return NULL;
    const char *const changed = history_changed_lookup(history, failed);
    if (changed)
        return mem_format("%s was written after a unit had looked for it", path_base(changed));
    return race_find(session, failed, status != 0 ? log_complaint(session) : "");
}

const char *restart_compiling(const struct history *history, int status)
{
    const struct note *const stuck = history_find(history, ENTRY_STUCK);

    if (!history->session->substitutes || history->session->broken)
        return NULL;
    if (stuck)
        return mem_format("a step could not be done late (%.*s)", (int)strcspn(stuck->first, "\n"),
                          stuck->first);
    const struct leak leak = dataflow_find(history, ENTRY_GUESS);
    if (leak.cause)
        return mem_format("%s depends on %s", path_base(leak.path), leak.cause->first);
    const struct note *const guess = status != 0 && !history_find(history, ENTRY_FAILED)
                                         ? dataflow_find_failure(history, ENTRY_GUESS)
                                         : NULL;
    return guess
               ? mem_format("a recipe failed, perhaps for want of real objects in %s", guess->first)
               : NULL;
}
