/* The command that builds a tree: make, Ninja, or the user's own. */
#ifndef RUN_BUILDER_H
#define RUN_BUILDER_H

#include "run/request.h"

struct builder {
    const char *name;    /* for messages: "make", "ninja" or "the build" */
    const char *program; /* absolute */
    struct strvec argv;
    struct strvec settings; /* VAR=value, for its environment */
    struct strvec sources;  /* folders outside the tree that hold its sources */
    bool takes_jobs;        /* how much it does at once follows from the jobserver */
};

/* Returns the request's --build command, or else the tool whose file is in tree. Fatal, with the
 * line to type, if there is none; and if the tool is absent or cannot take the hook. */
struct builder builder_choose(const struct request *request, const char *tree);

#endif
