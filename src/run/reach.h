/* Which folders the throwaway view covers. None of them holds the scratch folder. */
#ifndef RUN_REACH_H
#define RUN_REACH_H

#include "record/ledger.h"

/* Folders outside the project to which earlier attempts saw the build write. */
struct reach {
    char folders[SESSION_MOST_VIEWS - 2][PATH_MAX]; /* empty strings end the list */
    bool is_final; /* what is still outside them cannot be covered */
};

/* Sets the session's views: first the tree, widened to the project that it is a part of; then the
 * source folder that a configured Makefile names, and the folders of reach. */
void reach_choose(struct session *session, const char *tree, const char *scratch,
                  const struct reach *reach);
/* Extends reach over the outputs that an attempt was stopped from writing. False if there was none.
 */
bool reach_widen(struct reach *reach, const struct ledger *ledger, const char *tree);

#endif
