/* Writes a view of the project's files, as a tree for each target. */
#ifndef QUERY_EXPORT_H
#define QUERY_EXPORT_H

#include "query/variants.h"
#include "store/selection.h"

struct export_result {
    size_t trees, files;
    size_t extras; /* of those files, the further texts of one on which a target's units differ */
    bool complete; /* false if a target was left out, because a unit could not answer */
};

/* Writes folder/TARGET/path or, if several configurations are selected, folder/CONFIG/TARGET/path.
 * Fatal, with nothing written, if one of the user's files is in the way. */
struct export_result export_trees(const struct selection *selection, enum view view,
                                  const char *folder);

#endif
