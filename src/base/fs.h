/* Files and folders. A false result leaves the cause in errno. */
#ifndef BASE_FS_H
#define BASE_FS_H

#include "base/strvec.h"

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* Returns a time as nanoseconds since 1970. */
int64_t fs_nanoseconds(struct timespec time);
/* Tells whether path leads to anything. */
bool fs_exists(const char *path);
/* Tells whether a name in a folder leads to anything. */
bool fs_holds(const char *folder, const char *name);
/* Tells whether path leads to a folder. */
bool fs_is_folder(const char *path);
/* Appends the names in a folder, sorted, without "." and "..". */
bool fs_list(const char *folder, struct strvec *names);
/* Makes a folder and those above it. */
bool fs_make_folders(const char *path);
/* Makes the folders above path. */
bool fs_make_parents(const char *path);
/* Makes a new private folder under TMPDIR and returns its resolved name; fatal on failure. Clears
 * away those whose makers were killed. */
char *fs_make_temporary(void);
/* Writes all the bytes to fd. */
bool fs_write_all(int fd, const void *bytes, size_t length);
/* Creates or truncates path, and writes the bytes. */
bool fs_write_file(const char *path, const void *bytes, size_t length);
/* Copies a file's contents, times and mode, adding the owner's right to write. */
bool fs_copy_file(const char *from, const char *to);
/* Tells whether both files can be read and hold the same bytes. */
bool fs_same_contents(const char *a, const char *b);
/* Removes path and all below it, following no link. A missing path is a success. */
bool fs_remove_tree(const char *path);

#endif
