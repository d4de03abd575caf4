/* What other runs have shown of a carried file. One board cannot tell the user's settings from
 * those that a build for another board left, but the boards of a sweep together can. */
#ifndef RUN_OWNERS_H
#define RUN_OWNERS_H

#include "record/config.h"
#include "run/request.h"

/* For a board of a sweep: tells whether a file with those contents is the build's, since another
 * board makes the same or this one's last run made it. */
bool owners_know_builds(const struct request *request, const char *out, const char *path,
                        struct digest found);
/* Tells whether the last run of the same request left that very file in the tree. */
bool owners_made_it(const struct request *request, const char *out, const struct config *config,
                    const struct carried_file *file);

/* Files that some boards of a sweep kept in doubt, by their short names. Each may be NULL. */
struct comparison {
    const char *builds;    /* another board makes the same, so they must be run again */
    const char *contested; /* none does, and they would not all make the same */
};

/* Compares the records of the boards of those names. */
struct comparison owners_compare(const char *out, const struct strvec *names);

#endif
