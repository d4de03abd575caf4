/* Whether a record can stand for a side of a patch, so that no build need run. It can if all that
 * its build read to decide commands and to finish images is as it was. What only compilers read may
 * differ, since they can be run again under the record's commands. */
#ifndef COMPARE_STANDING_H
#define COMPARE_STANDING_H

#include "query/compare/sides.h"
#include "run/sandbox/revision.h"

/* A revision, with its files at hand. */
struct base {
    struct revision revision;
    struct map elsewhere; /* as in struct config */
    struct map reshaped;  /* files and folders that only one side has: to the base if that is it */
    bool is_plain;        /* only files have changed, come or gone */
};

/* Unpacks an open revision into a folder. Returns NULL, or why it cannot. */
const char *standing_unpack(struct base *base, const char *folder);
/* Tells whether a record can stand for the tree now. A change to an excluded file is none. */
bool standing_now(const struct config *config, const struct strvec *excluded);
/* Tells whether a record can stand for a base and, if so, makes it that side. */
bool standing_at(const struct config *config, const struct base *base,
                 const struct strvec *excluded, struct side *side);

#endif
