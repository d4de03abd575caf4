/* A table from strings to pointers that remembers the order of insertion. {0} is an empty one. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/strvec.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map_entry {
    char *key; /* the map's own copy; it does not move */
    void *value;
};

struct map_slot {
    uint32_t place; /* an entry's index plus one; 0 is free */
    uint32_t hash;
};

struct map {
    struct map_entry *entries; /* count of them, oldest first */
    size_t count;
    struct map_slot *slots;
    size_t slot_count;
};

/* Returns key's entry, or NULL. An entry's address holds until the next insertion. */
struct map_entry *map_find(const struct map *map, const char *key);
/* Returns key's entry, inserting one with a NULL value if there is none. */
struct map_entry *map_enter(struct map *map, const char *key);
/* The same for a key that it frees, such as one from mem_format. */
struct map_entry *map_adopt(struct map *map, char *key);
/* The same, but returns the entry's index, which counts the keys that came before it. */
size_t map_number(struct map *map, char *key);
/* Returns an entry's value. If that is NULL, it is first set to size zeroed bytes. */
void *map_value(struct map_entry *entry, size_t size);
/* Returns key's value, or NULL. */
void *map_get(const struct map *map, const char *key);
/* Inserts key, for a map used as a set; false if it was there already. */
bool map_add(struct map *map, const char *key);
/* Returns copies of the keys, sorted by bytes, to free. */
struct strvec map_sorted_keys(const struct map *map);
/* Frees the keys, not the values, and leaves map empty. */
void map_free(struct map *map);
/* The same, and passes each value to free. */
void map_free_all(struct map *map);

#endif
