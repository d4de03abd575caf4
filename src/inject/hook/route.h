/* Decides what really runs when a program of the build starts another. */
#ifndef HOOK_ROUTE_H
#define HOOK_ROUTE_H

#include "inject/hook/hook.h"

struct route {
    char program[PATH_MAX]; /* the one that was asked for, found on PATH if need be */
    bool to_shim;
    bool preloads; /* what runs can take this library */
    struct line line;
    char target[PATH_MAX];
};

/* A program that is about to be started. */
struct route_request {
    const char *file;
    bool search; /* for file, on PATH */
    char *const *argv;
    char *const *env;
    bool is_new;      /* it gets a process of its own, and does not replace the caller */
    bool is_captured; /* its stdout goes to a pipe of the caller's */
};

/* Fills in route. */
void route_choose(struct route *route, const struct route_request *request);

#endif
