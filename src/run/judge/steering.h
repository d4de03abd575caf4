/* Finds what has a say in a build's commands, units and makefiles, and what leads nowhere. */
#ifndef JUDGE_STEERING_H
#define JUDGE_STEERING_H

#include "run/judge/history.h"

struct steering {
    const struct history *history;
    struct map files;    /* the build's own that have a say, and those that were renamed to one */
    struct map lines;    /* from a line's number to what it did */
    size_t last_command; /* the time of any line's last command */
};

/* The history must have been judged. */
struct steering steering_find(const struct history *history);
/* Tells whether what a line learnt at one of the history's notes can have a say. */
bool steering_heeds(const struct steering *steering, const struct note *note);
/* Appends what compilers read or missed for a probe, or for a host tool or object that has a say.
 */
void steering_sources(const struct steering *steering, struct strvec *paths);
/* Frees it. */
void steering_free(struct steering *steering);

#endif
