/* Keeps runs from clearing away a configuration's folder that a query is reading. A run that
 * replaces such a folder leaves it under OUT/.gmpp, where it is known by its inode.
 *
 * A hold is a shared lock on one byte of the output folder, so any number take one descriptor. */
#ifndef RECORD_HOLD_H
#define RECORD_HOLD_H

#include <stdbool.h>
#include <sys/types.h>

/* {0} holds nothing. */
struct hold {
    pid_t process;
    int fd;
    off_t byte;
    ino_t inode;
};

/* Holds a configuration's folder, given by its absolute name; false, with errno, if it cannot. */
bool hold_take(struct hold *hold, const char *folder);
/* Opens a file of that folder to read, wherever the folder now is; -1, with errno, if it cannot. */
int hold_open(const struct hold *hold, const char *folder, const char *name);
/* Ends a hold, unless it is a parent process's. */
void hold_release(struct hold *hold);
/* Tells whether anybody holds a folder that is or was in an output folder. */
bool hold_exists(const char *out, const char *folder);

#endif
