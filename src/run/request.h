/* What the user asked of one run. */
#ifndef RUN_REQUEST_H
#define RUN_REQUEST_H

#include "base/jobs.h"
#include "base/strvec.h"

enum isolation { ISOLATION_AUTO, ISOLATION_OVERLAY, ISOLATION_COPY, ISOLATION_NONE };

struct request {
    const char *tree;     /* as it was typed */
    const char *revision; /* the git revision to show at its path, or NULL */
    const char *out, *config;
    struct jobs jobs;
    bool chose_jobs;
    struct strvec compilers; /* each PATTERN or PATTERN=PROFILE */
    struct strvec make_words;
    enum isolation isolation;
    bool compiles; /* nothing is put off */
    bool explains; /* each real compile and each restart is given its reason */
    bool verbose;
};

#endif
