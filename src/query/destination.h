/* A folder that gmpp writes to but does not own. A list there of the files that it wrote, with
 * their hashes, lets it replace its own and leave the user's alone. */
#ifndef QUERY_DESTINATION_H
#define QUERY_DESTINATION_H

#include "base/buf.h"
#include "base/map.h"

#include <stdio.h>

struct destination {
    const char *folder;
    struct map files; /* from a name in the folder to a struct written */
    FILE *list;
};

/* Reads a folder's list, if it has one. Fatal if the folder is something else. */
void destination_open(struct destination *destination, const char *folder);
/* Fatal unless text can go under a name with no loss to the user. Writes nothing. */
void destination_check(struct destination *destination, const char *name, const struct buf *text);
/* Writes a file that was checked; fatal on failure. */
void destination_write(struct destination *destination, const char *name, const struct buf *text);
/* Removes gmpp's unchanged files below a subfolder that were not checked or written this time. */
void destination_prune(struct destination *destination, const char *subfolder);
/* Rewrites the list; fatal on failure. */
void destination_close(struct destination *destination);

#endif
