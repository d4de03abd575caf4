/* The throwaway view of the tree in which make runs. */
#ifndef RUN_VIEW_H
#define RUN_VIEW_H

#include "wire/session.h"

/* Sets the session's views: the tree, widened to the project that it is a part of, and the source
 * folder that a configured Makefile names. None of them holds scratch. */
void view_choose(struct session *session, const char *tree, const char *scratch);
/* Gives this process an overlay on each view, and returns a name by which the stage can still be
 * written. If that cannot be done, returns NULL and sets *why; the process is then of no use. */
char *view_overlay(const struct session *session, const char *scratch, const char *stage,
                   const char **why);
/* Takes the overlays away again. */
void view_leave(const struct session *session);

#endif
