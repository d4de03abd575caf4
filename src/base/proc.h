/* Other programs, always started from an argv. */
#ifndef BASE_PROC_H
#define BASE_PROC_H

#include "base/buf.h"

#include <sys/types.h>

/* The status of a program that could not be started; errno has the cause. */
enum { PROC_NOT_STARTED = -1 };

struct proc {
    char *const *argv;
    const char *program;   /* NULL: argv[0]. A bare name is sought on our own PATH. */
    const char *directory; /* NULL: ours */
    char *const *env;      /* NULL: ours */
    int in, out, err;      /* descriptors for its streams; 0: ours */
    bool is_foreground;    /* it may need the terminal, so it is not tethered; see base/tether.h */
};

/* Starts a program; -1, with errno, if it cannot be. */
pid_t proc_start(const struct proc *proc);
/* Waits, and returns the exit status, or 128 plus the signal that ended it. */
int proc_wait(pid_t pid);
/* For a signal handler: ends the process that is being waited for, or else the next one. proc_wait
 * then calls finish, which is to end this process. */
void proc_interrupt(void (*finish)(void));
/* Starts and waits. */
int proc_run(const struct proc *proc);
/* Calls work(path) in a child, or at once if there can be none. The result is for proc_join. */
pid_t proc_meanwhile(bool (*work)(const char *path), const char *path);
/* Waits for such work, and returns what it did, with its errno. */
bool proc_join(pid_t work);
/* Returns a file in memory, for one of a program's streams. */
int proc_open_sink(void);
/* Appends all that was written to such a file, and closes it. */
void proc_drain_sink(int fd, struct buf *into);
/* Runs, appending stdout to out and stderr to err. Either may be NULL, to leave it as in proc. */
int proc_capture(const struct proc *proc, struct buf *out, struct buf *err);
/* Returns where a command is on a PATH (name itself if it has a slash), to free; or NULL. */
char *proc_find(const char *name, const char *search_path);
/* Returns the number of processors that this process may use. */
unsigned proc_processors(void);

#endif
