/* File names. Results that are not const are the caller's to free. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include <stdbool.h>

/* Returns what follows the last slash. */
const char *path_base(const char *path);
/* Returns the base name's last dot and what follows it, or "". A leading dot is no suffix. */
const char *path_suffix(const char *path);
/* Returns path with another suffix. */
char *path_with_suffix(const char *path, const char *suffix);
/* Returns the folder that holds path: "." if it has no slash. */
char *path_parent(const char *path);
/* Returns path if it is absolute, and otherwise folder/path. */
char *path_join(const char *folder, const char *path);
/* Joins to an absolute folder, and removes ".", ".." and doubled slashes without the disk. */
char *path_clean(const char *folder, const char *path);
/* Returns the absolute name of path from the current folder, with the symbolic links among its
 * folders resolved as far as they exist. The last part is left as it is. */
char *path_locate(const char *path);
/* The same, with the last part resolved too. */
char *path_resolve(const char *path);
/* Returns the part of path below folder ("" for folder itself), or NULL. Both must be clean. */
const char *path_below(const char *folder, const char *path);
/* Returns the way from folder to path, with ".." as needed. Both must be absolute and clean. */
char *path_relative(const char *folder, const char *path);
/* Returns path as a user would type it: from the current folder if it is below it. */
char *path_for_user(const char *path);
/* Returns a relative name that cannot leave a folder: no leading slash, and "__" for "..". */
char *path_confined(const char *path);

#endif
