/* A unit's own command, turned to read from a mirror and to list its macros. */
#ifndef TRACE_REPLAY_H
#define TRACE_REPLAY_H

#include "trace/mirror.h"

struct replay {
    struct strvec argv, env;
    char *directory;
    struct strvec folders; /* those, less the root, in which it looks for files */
};

/* Makes the command for a unit that is in the mirror. It also includes the header at probe. */
void replay_make(struct replay *replay, struct mirror *mirror, const struct record *record,
                 const char *probe);
/* Frees it. */
void replay_free(struct replay *replay);

#endif
