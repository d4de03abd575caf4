/* The two sides of a patch, for each configuration: before it, and the tree now. Before is the
 * record, or a git revision that is built for the purpose. Now is the record with the edited files
 * in it or, if something that decides the build's commands has changed, a new run. Those runs go to
 * a temporary folder, so no record changes. */
#ifndef COMPARE_PATCH_H
#define COMPARE_PATCH_H

#include "query/compare/sides.h"

struct patch {
    struct match *matches;
    size_t match_count;
    char *commit;           /* what the revision means in the first configuration's tree, or NULL */
    struct strvec problems; /* of the runs that were incomplete */
    char *folder;           /* the temporary one, or NULL */
};

/* Makes the matches; revision may be NULL. Returns NULL, or a message to free. */
char *patch_open(struct patch *patch, const struct selection *selection, const char *revision);
/* Removes the temporary folder. */
void patch_close(struct patch *patch);

#endif
