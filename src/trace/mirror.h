/* A temporary folder that stands for the root, holding what units read under the names that they
 * used: instrumented copies of the project's files, and links to the others. */
#ifndef TRACE_MIRROR_H
#define TRACE_MIRROR_H

#include "trace/record.h"

struct mirrored {
    const struct file *file;
    const struct source *source; /* NULL unless it is copied */
    bool linked;
};

struct mirror {
    char *root;
    const char *also;   /* the path of a file to instrument though it is not the project's */
    bool sparse;        /* it leaves out the links that are seldom needed */
    struct map folders; /* from a name to the folder that it leads to */
    struct map files;   /* from a name with its folders resolved, to a struct mirrored */
    struct map copies;  /* from a file's device and inode to its first copy */
};

/* Makes an empty mirror at root. also may be NULL. */
void mirror_open(struct mirror *mirror, const char *root, const char *also);
/* Adds a unit's files; false if the mirror holds another version of one. */
bool mirror_add(struct mirror *mirror, const struct record *record);
/* Links whatever else is now in the mirrored folders at or below the given ones, for options and
 * __has_include to find. Nothing may be added afterwards. */
void mirror_fill(struct mirror *mirror, const struct strvec *folders);
/* Makes the way to an absolute folder, and returns where it leads, less the root. */
const char *mirror_folder(struct mirror *mirror, const char *name);
/* Returns what the mirror holds under an absolute name, less the root; or NULL. */
const struct mirrored *mirror_find(const struct mirror *mirror, const char *name);
/* Appends bytes, putting the root before each quoted absolute name of a file that was copied. */
void mirror_redirect(const char *bytes, size_t length, struct buf *out, void *mirror);
/* Removes the folder and frees the rest. */
void mirror_close(struct mirror *mirror);

#endif
