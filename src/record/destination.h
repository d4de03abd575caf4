/* A folder that gmpp writes to but does not own. A list there of the files that it wrote, with
 * their hashes, lets it replace its own and leave the user's alone.
 *
 * Nothing changes in it until destination_close. After an error, the other calls do nothing and
 * that one returns it, so the earlier files stay whole. */
#ifndef RECORD_DESTINATION_H
#define RECORD_DESTINATION_H

#include "base/buf.h"
#include "base/map.h"
#include "base/strvec.h"

struct destination {
    const char *folder;
    struct map files;      /* from a name in the folder to a struct written */
    struct strvec waiting; /* the names of the new texts, in the order of their writing */
    int lock;              /* the folder's descriptor, once there is a folder; or -1 */
    char *error;
};

/* Waits for any other gmpp that is writing to a folder, and reads its list if it has one. */
void destination_open(struct destination *destination, const char *folder);
/* An error unless text can go under a name with no loss to the user. Writes nothing. */
void destination_check(struct destination *destination, const char *name, const struct buf *text);
/* Prepares a file that was checked. */
void destination_write(struct destination *destination, const char *name, const struct buf *text);
/* Marks for removal gmpp's unchanged files that were not checked or written this time; only those
 * below subfolder, unless that is NULL. */
void destination_prune(struct destination *destination, const char *subfolder);
/* Moves the new files into place in order, removes the marked ones, and rewrites the list. Returns
 * NULL, or a message to free. */
char *destination_close(struct destination *destination) __attribute__((warn_unused_result));
/* Removes a folder's list, and the files on it that are unchanged. */
void destination_clear(const char *folder);

#endif
