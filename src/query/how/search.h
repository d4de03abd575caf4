/* Proposes sets of changes after which, as far as can be guessed, some text is live and no #error
 * is. The cheapest come first. */
#ifndef HOW_SEARCH_H
#define HOW_SEARCH_H

#include "query/how/guess.h"

/* The text to reach, in one reading of its file. */
struct goal {
    uint32_t branch;
    uint32_t error; /* the node of the text itself if that is an #error; or OUTLINE_NONE */
    struct needs needs;
};

struct proposal {
    const struct goal *goal;
    struct changes changes;
    unsigned cost, distance;
    uint32_t error; /* the #error that the changes would set off, or OUTLINE_NONE */
};

struct search {
    struct guess *guess;
    const struct strvec *held; /* globs for the names that are not to be changed */
    struct map changes;        /* those found so far, so that equal ones have one address */
    struct proposal *open;
    size_t open_count;
    struct map seen;
    uint32_t error; /* the first #error that spoilt a set of changes, or OUTLINE_NONE */
    char *obstacle; /* the first macro in the way that is held or a system header's; or NULL */
    bool gave_up;   /* it stopped at its limit, with sets left to try */
};

/* Starts a search for any of some goals. */
void search_open(struct search *search, struct guess *guess, const struct strvec *held,
                 const struct goal *goals, size_t count);
/* Gives the next proposal; false if there are no more. */
bool search_next(struct search *search, struct proposal *proposal);
/* Frees a search, and the changes that it proposed. */
void search_close(struct search *search);

#endif
