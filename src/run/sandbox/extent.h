/* Which folders the throwaway sandbox covers. None of them holds the scratch folder. */
#ifndef SANDBOX_EXTENT_H
#define SANDBOX_EXTENT_H

#include "run/judge/history.h"

/* Folders outside the project to which earlier attempts saw the build write. */
struct extent {
    char folders[SESSION_MOST_ROOTS - 2][PATH_MAX]; /* empty strings end the list */
    bool is_final; /* what is still outside them cannot be covered */
};

/* Sets the session's roots: first the tree, widened to the git checkout and the project that it is
 * a part of; then the source folder that a configured Makefile names, other folders of sources, and
 * the folders of extent. Notes a read-only tree. */
void extent_choose(struct session *session, const char *tree, const struct strvec *sources,
                   const char *scratch, const struct extent *extent);
/* Extends extent over the outputs that an attempt was stopped from writing. False if none. */
bool extent_widen(struct extent *extent, const struct history *history, const char *tree);

#endif
