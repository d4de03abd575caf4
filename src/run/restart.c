#include "run/restart.h"

#include "base/mem.h"
#include "base/path.h"
#include "inject/wire/rawfile.h"
#include "run/judge/dataflow.h"
#include "run/judge/doubts.h"
#include "run/judge/race.h"
#include "run/log.h"

#include <fcntl.h>
#include <string.h>

const char *restart_serially(const struct history *history, int status)
{
    const struct session *const session = history->session;
    const bool failed = status != 0 || history_find(history, ENTRY_FAILED);

    if (session->broken)
        return NULL;
    const char *const changed = history_changed_lookup(history, failed);
    if (changed)
        return mem_format("%s was written after a unit had looked for it", path_base(changed));
    return race_find(history, failed, status != 0 ? log_complaint(session) : "");
}

/* Returns the path of a placeholder that was read as it is, or NULL. That of a unit which failed
 * cannot be made real, so anyone may have read it. */
static const char *find_peeked(const struct history *history)
{
    const struct note *const note = history_find(history, ENTRY_PEEKED);
    struct stat status;

    for (size_t i = 0; i < history->graph.count && !note; i++) {
        const char *const path = history->graph.products[i]->path;
        if (stat(path, &status) == 0 && rawfile_was_read(&status) &&
            rawfile_placeholder(AT_FDCWD, path, &status) > STEP_FAILED)
            return path;
    }
    return note ? note->first : NULL;
}

const char *restart_compiling(struct history *history, int status)
{
    const struct note *const stuck = history_find(history, ENTRY_STUCK);

    if (!history->session->substitutes && status == 0)
        doubts_forgive(history);
    if (!history->session->substitutes || history->session->broken)
        return NULL;
    if (stuck)
        return mem_format("a step could not be done late (%.*s)", (int)strcspn(stuck->first, "\n"),
                          stuck->first);
    const char *const peeked = find_peeked(history);
    if (peeked)
        return mem_format("a program read %s by its own system calls", path_base(peeked));
    const struct leak leak = dataflow_find(history, ENTRY_GUESS, SINKS_UNITS);
    if (leak.cause)
        return mem_format("%s depends on %s", path_base(leak.path), leak.cause->first);
    const struct note *const guess = status != 0 && !history_find(history, ENTRY_FAILED)
                                         ? dataflow_find(history, ENTRY_GUESS, SINKS_FAILURES).cause
                                         : NULL;
    if (guess)
        return mem_format("a recipe failed, perhaps for want of real objects in %s", guess->first);
    const char *const probe = doubts_settle(history, status);
    return probe ? mem_format("%s may be a probe, and cannot be built", path_base(probe)) : NULL;
}
