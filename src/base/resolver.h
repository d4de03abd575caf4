/* Follows the links in many paths, asking the disk about each folder once. {0} is a new one. */
#ifndef BASE_RESOLVER_H
#define BASE_RESOLVER_H

#include "base/map.h"

struct resolver {
    struct map known;
    struct map links;      /* the located paths of those that it has followed */
    struct map unfollowed; /* located paths: a link at one of these is taken to be absent */
};

/* Returns an absolute path with every link followed; it lasts as long as the resolver. From the
 * first part that is no folder, the rest stays as it is, even "..". */
const char *resolver_follow(struct resolver *resolver, const char *path);
/* The same, but leaves the last part as it is; to free. */
char *resolver_locate(struct resolver *resolver, const char *path);
/* Frees what it knows. */
void resolver_free(struct resolver *resolver);

#endif
