/* A *pool* holds JSON arrays, each once, and numbers them in the order added. An item's first
 * element is its *links*: the numbers of the earlier items that it is made of.
 *
 *     0  [[], "SIZE", "", "4"]
 *     1  [[0], "#if SIZE"]
 *
 * Units and boards mostly read a file alike, so what they have in common is written once. */
#ifndef REPORT_POOL_H
#define REPORT_POOL_H

#include "base/buf.h"
#include "base/json.h"
#include "base/map.h"
#include "query/runs.h"

/* {0} is an empty one. */
struct pool {
    struct map items;  /* the keys are their texts */
    struct buf packed; /* the items, in place of that, while the pool is packed */
};

/* Releases an item, and returns its number. */
json_t *pool_add(struct pool *pool, json_t *item);
/* The same for an item that has nothing but links. */
json_t *pool_add_list(struct pool *pool, json_t *links);
/* The same for one that is a set of numbers. */
json_t *pool_add_runs(struct pool *pool, const struct unit_runs *runs);
/* Compresses a pool that will probably get no more items. Any later call unpacks it. */
void pool_pack(struct pool *pool);
/* Returns its items' texts, as the keys of a map. */
const struct map *pool_items(struct pool *pool);
/* Appends each item, a comma and a newline, and leaves the pool empty. */
void pool_drain(struct pool *pool, struct buf *out);
/* Adds the items that pool_drain gave of another pool, and returns the number of the last. */
size_t pool_merge(struct pool *pool, const char *text);

#endif
