/* What the file system says of a file, by which we know without reading it that it is unchanged.
 *
 * Size and mtime are not enough, since `touch -r` puts a time back; nobody can put ctime back. But
 * the clock that stamps files moves in ticks, so a file that is stamped in the tick of its last
 * change could change again unseen. Such a stamp is never trusted, and the file is read instead. */
#ifndef RECORD_STAMP_H
#define RECORD_STAMP_H

#include "base/digest.h"

#include <sys/stat.h>

struct stamp {
    int64_t size, mtime; /* times are nanoseconds */
    int64_t ctime;       /* 0 if the stamp is not to be trusted */
    uint64_t inode;
};

/* Returns a file's stamp. Take it before reading the contents that it is to vouch for. */
struct stamp stamp_of(const struct stat *status);
/* Tells whether a stamp proves that the file is unchanged. */
bool stamp_holds(const struct stamp *stamp, const struct stat *status);
/* Tells whether path leads to a file with that digest, reading it only if the stamp fails. */
bool stamp_same_file(const char *path, const struct stamp *stamp, struct digest digest);
/* Returns what stands for a program: the digest of a small one, such as a script, or else that of
 * its size and time. {0} if it is gone. */
struct digest stamp_program(const char *path);
/* Returns what tells a file or folder from any copy of it, and from one that takes its place. */
struct digest stamp_birth(const char *path);
/* Returns a digest of what test and readlink can tell of a path: where it leads, its type, and
 * whether a file is empty or may be run. */
struct digest stamp_shape(const char *path);

#endif
