/* What an earlier build left in the tree, and this one then went by: a generated header that make
 * took to be up to date, or an object whose recipe saw it and skipped the compile. */
#ifndef RUN_LEFTOVERS_H
#define RUN_LEFTOVERS_H

#include "run/builder.h"
#include "run/judge/inventory.h"

/* What one attempt tells the next: a list in a file that they share. */
struct leftovers {
    int list;
};

/* The attempt that has just built, in folder. */
struct leftovers_attempt {
    const struct request *request;
    const struct builder *builder;
    const char *folder;
    struct history *history;
    const struct inventory *inventory;
    int status; /* the build's */
};

/* Returns an empty list. */
struct leftovers leftovers_open(void);
/* In a fresh sandbox, removes or ages the files that an earlier attempt chose. */
void leftovers_clear(const struct leftovers *leftovers, const struct session *session);
/* Tries the build without such files, which adds to the history. Returns why another attempt is
 * needed, or NULL. */
char *leftovers_review(const struct leftovers *leftovers, const struct leftovers_attempt *attempt);
/* Adds caveats for the generated files that had to stay, and for those that came out different. */
void leftovers_name(const struct leftovers *leftovers, const struct session *session,
                    struct config *config);

#endif
