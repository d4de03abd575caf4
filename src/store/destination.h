/* A folder that gmpp writes to but does not own. A list there of the files that it wrote, with
 * their hashes, lets it replace its own and leave the user's alone. */
#ifndef STORE_DESTINATION_H
#define STORE_DESTINATION_H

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
/* Removes gmpp's unchanged files that were not checked or written this time; only those below
 * subfolder, unless that is NULL. */
void destination_prune(struct destination *destination, const char *subfolder);
/* Rewrites the list; fatal on failure. */
void destination_close(struct destination *destination);
/* Removes a folder's list, and the files on it that are unchanged. */
void destination_clear(const char *folder);

#endif
