/* Decides what really runs when a program of the build starts another. */
#ifndef HOOK_ROUTE_H
#define HOOK_ROUTE_H

#include "hook/hook.h"

struct route {
    char program[PATH_MAX]; /* the one that was asked for, found on PATH if need be */
    bool to_shim;
    bool preloads; /* what runs can take this library */
    struct line line;
    char target[PATH_MAX];
};

/* Fills in route. is_captured says that the new program's stdout goes to a pipe of the caller's.
 * False if the program may not run, since it would reach the original of a private copy. */
bool route_choose(struct route *route, const char *file, bool search, char *const *argv,
                  char *const *env, bool is_captured);

#endif
