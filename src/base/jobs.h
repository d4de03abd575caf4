/* Runs numbered pieces of work in child processes, sharing job slots with make. */
#ifndef BASE_JOBS_H
#define BASE_JOBS_H

#include <stdbool.h>
#include <stddef.h>

/* A jobserver: a pipe that holds one byte for each free slot. Each member has one slot besides. */
struct jobs {
    int tokens;  /* open to read and write, non-blocking, inherited by children; -1: no pipe */
    char *flags; /* the words of MAKEFLAGS that let a make join it */
};

enum { JOBS_MOST = 4096 };

/* Makes a jobserver of that many slots. For 0, joins the one that MAKEFLAGS names or, if there is
 * none, makes one with a slot a processor. */
void jobs_open(struct jobs *jobs, unsigned slots);
/* Takes a free slot, for work that the caller starts besides its own; false if there is none. */
bool jobs_take(const struct jobs *jobs, char *token);
/* Gives it back. */
void jobs_give(const struct jobs *jobs, char token);
/* Calls work(i, context) for each i below count, as many at once as there are slots, and tells
 * whether all returned true. A call may be made in a child process, which then makes further
 * calls: results must go to files. */
bool jobs_each(const struct jobs *jobs, size_t count, bool (*work)(size_t, void *), void *context);

#endif
