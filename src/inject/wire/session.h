/* What every process of one run knows: a file that gmpp writes and that each of them maps.
 * Nothing in src/inject/wire allocates or calls a function that the hook replaces, since the hook
 * uses it inside other people's programs, even between vfork and exec. */
#ifndef WIRE_SESSION_H
#define WIRE_SESSION_H

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

#define SESSION_VARIABLE "GMPP_SESSION" /* the file's name */
#define PROGRAM_VARIABLE "GMPP_PROGRAM" /* for the shim: the program that it stands in for */
#define SESSION_TEMPORARIES "/tmp", "/var/tmp", "/dev/shm" /* which programs use by name */

enum { SESSION_PATH = 1024, SESSION_PATTERN = 256 };
enum { SESSION_MOST_ROOTS = 16, SESSION_MOST_COMPILERS = 32 };

/* What make is told about the files that were there before the run. */
enum pass {
    PASS_OUTPUTS_OLD,
    PASS_SOURCES_NEW,
    PASS_OUTPUTS_GONE,
    PASS_STAMPS_GONE, /* and the outputs too */
};

struct named_compiler {
    char pattern[SESSION_PATTERN]; /* a glob; for the whole path if it has a slash */
    char profile[SESSION_PATH];    /* a file, or empty */
    bool always;                   /* the profile is used even if the compiler runs */
};

struct session {
    atomic_llong next_id;
    atomic_uint units;  /* preprocessed so far */
    atomic_int busy;    /* shims that have started and not finished */
    atomic_int forcing; /* those of them that wait for real compiles */
    atomic_bool broken; /* an entry could not be written to the journal */
    enum pass pass;
    bool substitutes; /* compiles are put off until something needs them */
    bool in_place;    /* the sandbox is the user's own folders */
    bool has_namespace;
    bool hides_twins;     /* see hook/twin.c */
    bool opens_temporary; /* /tmp has no layer and the build needs it, so it is really written */
    int64_t start;        /* nanoseconds; a file that changed later is the build's work */
    int64_t launch;       /* later than that only if a revision's files were put in place between */
    int tokens;           /* the jobserver's descriptor, if it still leads to tokens_inode */
    uint64_t tokens_inode;
    char scratch[SESSION_PATH], journal[SESSION_PATH], temporary[SESSION_PATH];
    char shim[SESSION_PATH], hook[SESSION_PATH], watch[SESSION_PATH], fragment[SESSION_PATH];
    char builder[16];            /* its name, for messages */
    char profiles[SESSION_PATH]; /* the folder of the built-in ones */
    char stage[PATH_MAX];
    char real[PATH_MAX]; /* the folder of kept results, or empty; see shim/recall.h */
    char real_seal[64];  /* part of their keys, so that none serves in a copy of that folder */
    char roots[SESSION_MOST_ROOTS][PATH_MAX];   /* the project's folders; empty strings end them */
    char layers[SESSION_MOST_ROOTS][PATH_MAX];  /* others where writes are thrown away, or empty */
    char allowed[SESSION_MOST_ROOTS][PATH_MAX]; /* where writes are real */
    char read_only[PATH_MAX];  /* the tree or its root, if the user cannot write there; or empty */
    char prefix[SESSION_PATH]; /* for a private copy: roots[0] is this plus the original's path */
    size_t compiler_count;
    struct named_compiler compilers[SESSION_MOST_COMPILERS];
    atomic_ullong plain_parts[256]; /* hashes of compilers' files that take no variable */
    atomic_uchar opened[1 << 13];   /* bits, by inode, for hook/twin.c */
    atomic_ullong looks[1 << 14];   /* hashes of what hook/notice.c has noted */
};

/* Maps a session's file; NULL if path is NULL or cannot be mapped. */
struct session *session_attach(const char *path);
/* Returns a number that no other caller gets. It is never 0. */
int64_t session_new_id(struct session *session);
/* These four take a resolved path. This tells whether it is in one of the project's folders in the
 * sandbox, or in the build's temporary folder. */
bool session_holds(const struct session *session, const char *path);
/* Tells whether it is there, or anywhere else that a sandbox's writes are thrown away. */
bool session_discards(const struct session *session, const char *path);
/* Tells whether it is where the build has been allowed to really write. */
bool session_allows(const struct session *session, const char *path);
/* Tells whether the build may write there at all. */
bool session_permits(const struct session *session, const char *path);
/* Returns the part of a path below one of SESSION_TEMPORARIES, or NULL. */
const char *session_shared_temporary(const char *path);
/* Tells whether the build wrote a file. */
bool session_wrote(const struct session *session, const struct stat *status);
/* Returns the user's folder that a private copy was made of; NULL if there is no copy. */
const char *session_original(const struct session *session);

#endif
