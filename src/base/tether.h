/* Ends the programs that gmpp started, and theirs, when gmpp itself ends, even by SIGKILL. */
#ifndef BASE_TETHER_H
#define BASE_TETHER_H

#include <stdbool.h>
#include <sys/types.h>

/* Turns that on or off for the programs that this process starts from now on. It begins as off. */
void tether_set(bool is_on);
/* Returns the process group in which to start a program; 0 if it is to stay in ours. */
pid_t tether_group(void);
/* Forks a child that gets a signal when this process ends. */
pid_t tether_fork(int signal_number);
/* If tethering is on, has a signal that would end this process first stop that child, and wait for
 * it to clean up. A pid of -1 is passed over. */
void tether_outlast(pid_t pid);
/* If tethering is on, has one folder removed when this process ends, in whatever way. */
void tether_remove_at_end(const char *folder);

#endif
