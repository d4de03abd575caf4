/* Which of the files that a patch removes a new file was made from. {0} knows none. */
#ifndef COMPARE_RENAMES_H
#define COMPARE_RENAMES_H

#include "base/buf.h"
#include "base/map.h"

struct renames {
    struct buf *texts;
    size_t count;
    struct map holders; /* from a line to the texts that have it */
};

/* Adds the text of a removed file, which it takes over. */
void renames_add(struct renames *renames, struct buf text);
/* Returns the removed text that is most like another, if over half of their lines are shared; or
 * NULL. */
const struct buf *renames_find(const struct renames *renames, const struct buf *text);

#endif
