/* libgmpp-watch.so, inside a compiler's process. calls.c replaces the C library's calls that take
 * a file's name; each asks here where the name leads, and then tells what it found. */
#ifndef WATCH_PRELOAD_OBSERVER_H
#define WATCH_PRELOAD_OBSERVER_H

#include "inject/watch/channel.h"

#include <limits.h>
#include <sys/stat.h>

/* Where a name leads. */
struct way {
    const char *path; /* what to hand to the system; NULL if nothing is to be found */
    bool is_folder;   /* a folder is to be found, even if path is gone */
    char room[PATH_MAX];
};

/* Finds the way for reading or testing a name, from the folder with that descriptor. */
void observer_find(int folder, const char *name, struct way *way);
/* Tells whether a replay forbids making, changing or removing a file. */
bool observer_forbids(const char *name);
/* Returns a replay's working folder if the process is not really in it; otherwise NULL. */
const char *observer_directory(void);
/* Notes a name. status is what was found there, or NULL if nothing was. Keeps errno. */
void observer_note(int folder, const char *name, enum lookup_kind kind, bool opened,
                   const struct stat *status);
/* If a file is one of a run's placeholders, has the real thing built, and returns true. */
bool observer_force(int folder, const char *name, const struct stat *status);

#endif
