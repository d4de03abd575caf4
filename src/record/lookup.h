/* What a compiler asked the file system about. The watcher, the journal, the record and a replay
 * all say it in these terms. */
#ifndef RECORD_LOOKUP_H
#define RECORD_LOOKUP_H

#include "record/stamp.h"

/* One version of a file that some unit read. */
struct file {
    char *path;           /* absolute and clean; its folders are resolved, its last part is not */
    int64_t size;         /* size and mtime are from the moment it was read */
    int64_t mtime;        /* nanoseconds */
    struct digest digest; /* names its contents; see config_read_file */
    uint64_t hash;        /* hash_file of its contents, or 0 if that is not known */
    bool kept;            /* the build wrote it, so the configuration's folder holds a copy */
    bool touched;         /* during a run: kept, but perhaps only touched or linked by the build */
    bool system;          /* the compiler entered it as a system header */
    const struct buf *contents; /* if they are in memory and not in the store */
};

/* Of two looks at one name, the later kind in this list counts. */
enum lookup_kind {
    LOOKUP_ABSENT,
    LOOKUP_FOLDER,
    LOOKUP_PRESENT, /* a file that was found and not opened */
    LOOKUP_READ,
    LOOKUP_PROGRAM, /* a part of the compiler, whose contents are not kept */
    LOOKUP_WRITTEN  /* only in the watcher's notes: such a file is no input */
};

/* A name that a compiler asked the file system about, and what it found. If the build runs
 * `ln -s board/a inc` and writes gen.h, then for the tree /t:
 *
 *     name           kind      place               is_made
 *     x.h            ABSENT    /t/x.h              no
 *     inc/x.h        READ      /t/board/a/x.h      yes
 *     gen.h          READ      NULL                yes
 */
struct lookup {
    enum lookup_kind kind;
    char *name;           /* as the compiler spelt it: absolute, or from the unit's folder */
    char *place;          /* where the user's tree has it; NULL if only the build has it */
    char *resolved;       /* absolute, with all links followed as the build saw them */
    bool is_made;         /* without the build, the name does not lead there */
    uint32_t file;        /* if READ and in a configuration, an index into its files */
    struct file *version; /* if READ and in none, the file */
    struct digest digest; /* that file's; a program's, from stamp_program; otherwise {0} */
    struct stamp stamp;   /* of the file at place */
};

/* Those of one run of a compiler, each name once, in the order of first use. They own their strings
 * and versions, whose paths are not set. Until they are in a configuration, place is the name with
 * its folders resolved as the build saw them; it and resolved are NULL if nobody has looked. A
 * version's size is -1 if the file changed meanwhile, and its digest is known only if it is kept.
 */
struct lookups {
    struct lookup *items;
    size_t count;
    uint32_t *reads; /* indices of the source, and of each file that the text entered */
    size_t read_count;
    bool watched; /* the source was seen being read */
};

/* Makes a lookup one of a file that was read, with that size and time. */
void lookup_set_read(struct lookup *lookup, int64_t size, int64_t mtime);
/* Drops those for which a test is true. There must be no reads yet. */
void lookup_drop(struct lookups *lookups, bool (*test)(const struct lookup *, const void *context),
                 const void *context);
/* Returns a copy that owns its parts. version may be NULL. */
struct lookup lookup_copy(const struct lookup *lookup, const struct file *version);
/* Frees them, and leaves none. */
void lookup_free_all(struct lookups *lookups);

#endif
