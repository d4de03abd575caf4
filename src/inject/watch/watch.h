/* Runs a compiler with libgmpp-watch.so in its processes, and tells what it looked for.
 *
 * For `cc -Ia -Ib m.c`, where m.c includes b/x.h, the lookups are
 *
 *     a FOLDER    b FOLDER    m.c READ    a/x.h ABSENT    b/x.h READ    .../cc1 PROGRAM
 *
 * The same library can show the compiler a tree that is no longer there: see struct disguise. */
#ifndef WATCH_WATCH_H
#define WATCH_WATCH_H

#include "base/proc.h"
#include "base/strvec.h"
#include "inject/watch/channel.h"

#define WATCH_LIBRARY "lib/gmpp/libgmpp-watch.so"

/* What the compiler is to find under a name, whatever is there now. */
struct disguise {
    const char *name;      /* absolute; matched as spelt, and then with its folders followed */
    enum lookup_kind kind; /* ABSENT, FOLDER or, for a file, READ */
    const char *to;        /* a file's stand-in; a folder's resolved name, which may be gone */
};

/* A replay. It also sends all that the compiler writes, outside scratch, nowhere. */
struct replay {
    const char *directory;            /* where relative names start; it may be gone */
    const char *scratch;              /* a folder of the caller's */
    const struct disguise *disguises; /* of two with one name, the first counts */
    size_t count;
    bool keeps_settings; /* the files that tell a driver what to run are never disguised */
};

/* What a unit's own command gives for the tree as it is now, with the build's files as recorded. */
struct rerun {
    int status;
    struct buf text, messages;
    struct lookups seen; /* a size and a time are a copy's if the build made the file */
};

/* Frees what it holds. */
void watch_free_rerun(struct rerun *rerun);

struct watch {
    struct channel *channel; /* NULL if the compiler cannot be watched */
    size_t size;
    int fd;
    char *command; /* its words, joined */
};

/* Starts a program as proc_start does, watched if it can be. replay may be NULL. */
pid_t watch_start(struct watch *watch, const char *library, const struct proc *proc,
                  const struct replay *replay);
/* Once it has ended, gives what it looked for. source is spelt as in the command. If that was not
 * seen being read, there are no items. */
struct lookups watch_finish(struct watch *watch, const char *source);
/* The same for any tool. Appends the names that it wrote to, unless that list is NULL. */
struct lookups watch_finish_all(struct watch *watch, struct strvec *written);
/* Tells whether such lookups show a compiler at work on a source. */
bool watch_saw(const struct lookups *lookups, const char *source);
/* Does both, for a compiler whose output goes to the file proc->out, and returns as proc_capture
 * does. One that the library upsets is run again without it. */
int watch_run(const char *library, const struct proc *proc, const char *source,
              struct buf *messages, struct lookups *lookups);

#endif
