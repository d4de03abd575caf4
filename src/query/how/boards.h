/* Where a line is live already, and how to make it so in each selected target in which it is not.
 */
#ifndef HOW_BOARDS_H
#define HOW_BOARDS_H

#include "query/how/how.h"
#include "query/why/inquiry.h"

struct board {
    const struct group *group;
    const struct unit *unit; /* the one that was searched; NULL if none leads to the line */
    const struct how *how;   /* NULL if the line is live, or unit is NULL */
    bool is_live;
};

struct boards {
    struct strvec held; /* as in struct how_question; the caller sets it, and zeroes the rest */
    struct groups recorded, selected;
    const struct group **live; /* the recorded targets in which the line is live */
    size_t live_count;
    struct board *items; /* one for each selected target */
};

/* Runs an opened inquiry, whose visit is not used, and searches. False if a unit gave no answer. */
bool boards_find(struct boards *boards, struct inquiry *inquiry);

#endif
