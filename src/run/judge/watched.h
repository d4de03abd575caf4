/* Adds to the inputs of a record's image. Paths are absolute, and those that the build saw. */
#ifndef JUDGE_WATCHED_H
#define JUDGE_WATCHED_H

#include "base/map.h"
#include "base/resolver.h"
#include "inject/wire/session.h"
#include "record/config.h"
#include "run/judge/history.h"

struct watched {
    const struct session *session;
    struct config *config;
    const struct map *made;    /* the files that the build wrote */
    struct map seen, asked;    /* the inputs' paths, and the files' as they were spelt */
    struct map shaped;         /* the paths whose shapes are inputs */
    struct map folders, plain; /* those that were listed, and the untouched files in them */
    struct resolver resolver;
};

/* Returns a path with its links followed; it lasts. */
const char *watched_resolve(struct watched *watched, const char *spelt);
/* Tells whether a file can be run. */
bool watched_is_program(const char *path);
/* Watches what would break the build, whatever it is for: a script that loses its mode, or a
 * prerequisite that goes. Other inputs tell of the set of sources. */
void watched_add_needed(struct watched *watched, const struct history *history,
                        const struct map *sources);
/* Watches a file, or its absence, unless the build made it. */
void watched_add_file(struct watched *watched, const char *spelt, const char *resolved);
/* Watches only what stamp_shape tells of a path, unless the build made it. */
void watched_add_shape(struct watched *watched, const char *path);
/* Watches what a pattern matches in a folder. Returns a digest of the names that are the user's,
 * and of where the links among them lead. */
struct digest watched_add_listing(struct watched *watched, const char *folder, const char *pattern);
/* The same for all that a folder holds, hidden files too. */
struct digest watched_add_folder(struct watched *watched, const char *folder);

#endif
