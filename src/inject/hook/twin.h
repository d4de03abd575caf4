/* Hides a carried file at the moment when the build shows that it makes it. */
#ifndef HOOK_TWIN_H
#define HOOK_TWIN_H

#include <sys/stat.h>

/* Notes that a file from before the run is read. Its twin may then have been made from it. */
void twin_spare(const struct stat *status);
/* In a program that is starting with those arguments. */
void twin_hide(char *const *argv);

#endif
