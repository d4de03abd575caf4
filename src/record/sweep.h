/* A sweep runs one build for every combination of some variables' values. Each is a board:
 *
 *     --each CPU=m0,m4 --each DEBUG=0,1      gives m0-0, m0-1, m4-0 and m4-1
 *     --each BOARD=acme/one                  gives acme_one
 */
#ifndef RECORD_SWEEP_H
#define RECORD_SWEEP_H

#include "base/strvec.h"

enum { SWEEP_MOST_BOARDS = 4096 };

struct board {
    char *name;             /* of its configuration */
    struct strvec settings; /* VAR=value */
};

struct sweep {
    struct board *boards;
    size_t count;
};

/* Lists the boards of some --each words, whose files are named from folder. Names start with
 * prefix, unless that is NULL. Returns what is wrong with the words, or NULL. */
char *sweep_expand(struct sweep *sweep, const struct strvec *each, const char *folder,
                   const char *prefix);
/* Returns a text as it is spelt in a board's name, to free. */
char *sweep_name(const char *text);
/* Appends the variables that made no difference to any unit, by the boards' records in an absolute
 * output folder. */
void sweep_find_idle(const struct sweep *sweep, const char *out, struct strvec *variables);

#endif
