#include "base/map.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

/* Most keys are long paths, so it takes eight bytes at a time. */
static uint64_t hash_key(const char *key)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    size_t left = strlen(key);
    uint64_t hash = left, word;

    for (; left >= sizeof word; left -= sizeof word, key += sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = (hash ^ word) * odd;
        hash ^= hash >> 32;
    }
    for (word = 0; left > 0; left--)
        word = word << 8 | (unsigned char)*key++;
    hash = (hash ^ word) * odd;
    return (hash ^ hash >> 32) * odd;
}

static uint32_t *slot_of(const struct map *map, const char *key)
{
    const size_t mask = map->slot_count - 1;
    const uint64_t hash = hash_key(key);
    size_t at = (size_t)(hash ^ hash >> 32) & mask;

    while (map->slots[at] && strcmp(map->entries[map->slots[at] - 1].key, key) != 0)
        at = (at + 1) & mask;
    return &map->slots[at];
}

static void widen(struct map *map)
{
    free(map->slots);
    map->slot_count = map->slot_count ? map->slot_count * 2 : 16;
    map->slots = mem_alloc(map->slot_count, sizeof *map->slots);
    for (size_t i = 0; i < map->count; i++)
        *slot_of(map, map->entries[i].key) = (uint32_t)i + 1;
}

struct map_entry *map_find(const struct map *map, const char *key)
{
    const uint32_t slot = map->count ? *slot_of(map, key) : 0;
    return slot ? &map->entries[slot - 1] : NULL;
}

struct map_entry *map_enter(struct map *map, const char *key)
{
    if (map->count * 2 >= map->slot_count)
        widen(map);
    uint32_t *const slot = slot_of(map, key);
    if (!*slot) {
        MEM_APPEND(map->entries, map->count)->key = mem_strdup(key);
        *slot = (uint32_t)map->count;
    }
    return &map->entries[*slot - 1];
}

void *map_get(const struct map *map, const char *key)
{
    const struct map_entry *const entry = map_find(map, key);
    return entry ? entry->value : NULL;
}

bool map_add(struct map *map, const char *key)
{
    const size_t before = map->count;
    map_enter(map, key);
    return map->count > before;
}

void map_free(struct map *map)
{
    for (size_t i = 0; i < map->count; i++)
        free(map->entries[i].key);
    free(map->entries);
    free(map->slots);
    *map = (struct map){0};
}
