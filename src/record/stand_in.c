#include "record/stand_in.h"

#include "base/path.h"
#include "base/proc.h"
#include "cc/compiler.h"
#include "wire/tool.h"

#include <stdlib.h>

const struct profile *stand_in_choose(const struct session *session, const char **program)
{
    const struct named_compiler *const named = tool_identify(session, *program).named;
    const char *const search_path = getenv("PATH");

    /* The hook makes such a tool seem to be in PATH's first folder, before a real one. */
    const char *found = proc_find(*program, search_path);
    if (!found)
        found = proc_find(path_base(*program), search_path);
    if (named && *named->profile && (named->always || !found || !compiler_runs(found)))
        return profile_load(named->profile);
    if (found)
        *program = found;
    return NULL;
}
