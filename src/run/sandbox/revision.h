/* A git revision, held as its difference from the checkout now. That takes in submodules, and the
 * new files that git does not ignore. What git ignores, such as .config, is no part of it. */
#ifndef SANDBOX_REVISION_H
#define SANDBOX_REVISION_H

#include "base/map.h"
#include "inject/wire/session.h"
#include "record/config.h"

/* How one path differs. */
enum revision_change {
    REVISION_EDITED,  /* only in a file's contents */
    REVISION_ADDED,   /* a file that the revision lacks */
    REVISION_REMOVED, /* a file that only the revision has */
    REVISION_RESHAPED /* in its mode, or as a link or a submodule */
};

struct revision {
    char *top, *commit;
    struct map changes; /* from an absolute path to its enum revision_change */
    struct repository *repositories;
    size_t repository_count;
};

/* Returns the top of the checkout that holds a configuration's tree or else, as for a build folder
 * that lies outside, its sources. It lasts until exit. NULL if there is none. */
const char *revision_top(const struct config *config);
/* Returns a message that says why revision_top has found none. */
char *revision_why_no_top(const struct config *config);
/* Returns the commit that a name such as HEAD~2 means in a checkout, to free. If there is none,
 * returns NULL and sets *why. */
char *revision_resolve(const char *top, const char *name, const char **why);
/* Finds how a checkout differs from a named revision. Results of ours are no difference, nor is the
 * build's tree if git tracks nothing in it. scratch takes working files, and must last as long as
 * the revision. Returns NULL, or why it cannot be done. */
const char *revision_open(struct revision *revision, const char *top, const char *name,
                          const char *tree, const char *scratch);
/* Writes the revision's version of each path that differs, at prefix plus that path. */
const char *revision_unpack(const struct revision *revision, const char *prefix);
/* Sets a record's commit and edits: those of its checkout now, unless it is of a revision that is
 * named as for revision_present. */
void revision_note(struct config *config, const char *named);
/* Returns what a record's edits would hold for a path now, to free. */
char *revision_edit(const char *path);
/* Makes the sandbox a checkout of a revision, named as COMMIT:TOP. Call it once the overlay or the
 * copy is up, and before setup_share. Returns NULL, or why it cannot be done. */
const char *revision_present(struct session *session, const char *scratch, const char *tree,
                             const char *named);

#endif
