/* Goes through a text file of any size in little memory. */
#ifndef BASE_PIECES_H
#define BASE_PIECES_H

#include <stddef.h>

/* Calls visit with one run of whole lines after another. Each ends in a NUL that is not counted.
 * Fatal if the file cannot be read. */
void pieces_each(const char *path, void (*visit)(const char *lines, size_t length, void *context),
                 void *context);

#endif
