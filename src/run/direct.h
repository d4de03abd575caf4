/* Preprocesses commands that are known beforehand, with no make and no sandbox. */
#ifndef RUN_DIRECT_H
#define RUN_DIRECT_H

#include "run/request.h"

struct direct_command {
    const char *directory; /* absolute */
    struct strvec argv;
    struct strvec variables; /* NAME=VALUE to set for it, or NAME to unset */
    const char *source;      /* the one of its sources that is wanted, absolute; NULL for all */
    const char *profile;     /* its name, or NULL to go by the compiler's */
};

/* Writes the commands' units to the output folder and prints the summary. Returns the exit status.
 */
int direct_run(const struct request *request, const struct direct_command *commands, size_t count);

#endif
