/* What fate.c knows of a shell at one point of its text, after the command in question failed. */
#ifndef PROBE_STATE_H
#define PROBE_STATE_H

#include "base/strvec.h"

enum { STATE_MOST_KNOWN = 4 }; /* variables */

enum truth { TRUTH_NO, TRUTH_YES, TRUTH_EITHER };

/* What holds on all the ways that lead to some point. {0} is that there is none. */
struct state {
    bool reached;
    bool is_fresh;  /* the status is still that of the failure */
    bool is_heeded; /* the failure has chosen between ways */
    struct known {
        const char *assignment, *value;
    } known[STATE_MOST_KNOWN];
};

/* The ways to a point, by the status there. */
struct ways {
    struct state good, bad;
};

/* The value of $? after a failure. It is compared by its address. */
extern const char state_not_zero[];

/* Returns what holds whichever of the two led here. */
struct state state_join(struct state a, struct state b);
/* Notes that the status is acted on, if it is the failure's. */
struct state state_heed(struct state state);
/* Returns a word's value, or NULL if it is not known. status is that of $?. */
const char *state_value(const struct state *state, const char *status, const char *word);
/* Follows NAME=WORD. */
void state_assign(struct state *state, const char *status, const char *assignment);
/* Works out `test` or `[`, for the forms that check a saved status. */
enum truth state_test(const struct state *state, const char *status, const struct strvec *words);
/* Returns the ways out of a command that succeeds, fails, or may do either. */
struct ways ways_from(struct state state, enum truth succeeds);
/* Returns the ways of both. */
struct ways ways_join(struct ways a, struct ways b);

#endif
