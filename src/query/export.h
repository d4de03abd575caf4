/* Writes a view of the project's files, as a tree for each target. */
#ifndef QUERY_EXPORT_H
#define QUERY_EXPORT_H

#include "query/variants.h"
#include "record/selection.h"

struct exported {
    const struct config *config;
    const char *target; /* NULL for the units that are in none */
    char *source;       /* the file's short path */
    char *path;         /* where it was written, from the folder */
};

struct export_result {
    struct exported *files;
    size_t file_count, trees;
    size_t extras; /* of those files, the further texts of one on which a target's units differ */
    bool complete; /* false if a target was left out, because a unit could not answer */
    char *error;   /* why nothing was written; or NULL */
};

/* Writes folder/TARGET/path or, if several configurations are selected, folder/CONFIG/TARGET/path.
 * An error if one of the user's files is in the way. */
struct export_result export_trees(const struct selection *selection, enum view view,
                                  const struct macro_policy *policy, const char *folder);

#endif
