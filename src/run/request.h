/* What the user asked of one run. */
#ifndef RUN_REQUEST_H
#define RUN_REQUEST_H

#include "base/jobs.h"
#include "base/strvec.h"

enum isolation { ISOLATION_AUTO, ISOLATION_OVERLAY, ISOLATION_COPY, ISOLATION_NONE };

struct request {
    const char *tree;     /* as it was typed */
    const char *revision; /* the git revision to show at its path, or NULL */
    const char *out;
    const char *config;  /* for a sweep, what its names start with, or NULL */
    const char *lender;  /* another output folder whose units may be reused, or NULL */
    const char *build;   /* a shell command to run in place of make, or NULL */
    const char *from;    /* a compile_commands.json to go by instead, or NULL */
    struct strvec files; /* those that gmpp read the commands from */
    struct strvec each;  /* the words of a sweep: VAR=a,b,c or VAR=@FILE */
    struct strvec board; /* VAR=value for each, if this run is one board of that sweep */
    struct jobs jobs;
    bool chose_jobs;
    struct strvec compilers; /* each PATTERN or PATTERN=PROFILE */
    struct strvec command;   /* "run" or "cc", and the options that a repeat must be given */
    struct strvec make_words;
    struct strvec allowed; /* where recipes may really write; absolute */
    enum isolation isolation;
    bool compiles; /* nothing is put off */
    bool is_clean; /* what git ignores is left out */
    bool explains; /* each real compile and each restart is given its reason */
    bool verbose;
    bool is_repeat; /* another gmpp started it, and prints the summary */
};

#endif
