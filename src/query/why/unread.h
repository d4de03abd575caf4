/* A file that some units do not read: how to find it, and the #include that would bring it in. */
#ifndef WHY_UNREAD_H
#define WHY_UNREAD_H

#include "query/groups.h"

/* An #include in a file that a unit reads. It names the unread file, or another unread one that
 * leads there. */
struct route {
    size_t unit;      /* the first that reads the file, as an index into the selection */
    const char *file; /* the short path of the file that holds it; NULL if there is no route */
    uint32_t line;
};

/* Appends the absolute path of each file in the tree that wanted is a path of, or a tail of one. */
void unread_find(const struct selection *selection, const char *wanted, struct strvec *paths);
/* Returns the first route from a group's units to the file at an absolute path. */
struct route unread_route(const struct selection *selection, const struct group *group,
                          const char *path);

#endif
