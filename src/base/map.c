#include "base/map.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint32_t hash_key(const char *key)
{
    return (uint32_t)XXH3_64bits(key, strlen(key));
}

static struct map_slot *slot_of(const struct map *map, const char *key, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct map_slot *const slot = &map->slots[at & (map->slot_count - 1)];
        if (!slot->place ||
            (slot->hash == hash && key && strcmp(map->entries[slot->place - 1].key, key) == 0))
            return slot;
    }
}

static void widen(struct map *map)
{
    struct map_slot *const old = map->slots;
    const size_t old_count = map->slot_count;

    map->slot_count = old_count ? old_count * 2 : 16;
    map->slots = mem_alloc(map->slot_count, sizeof *map->slots);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].place)
            *slot_of(map, NULL, old[i].hash) = old[i];
    free(old);
}

struct map_entry *map_find(const struct map *map, const char *key)
{
    const uint32_t place = map->count ? slot_of(map, key, hash_key(key))->place : 0;
    return place ? &map->entries[place - 1] : NULL;
}

struct map_entry *map_enter(struct map *map, const char *key)
{
    const uint32_t hash = hash_key(key);

    if (map->count * 2 >= map->slot_count)
        widen(map);
    struct map_slot *const slot = slot_of(map, key, hash);
    if (!slot->place) {
        MEM_APPEND(map->entries, map->count)->key = mem_strdup(key);
        *slot = (struct map_slot){(uint32_t)map->count, hash};
    }
    return &map->entries[slot->place - 1];
}

struct map_entry *map_adopt(struct map *map, char *key)
{
    struct map_entry *const entry = map_enter(map, key);
    free(key);
    return entry;
}

size_t map_number(struct map *map, char *key)
{
    const struct map_entry *const entry = map_adopt(map, key);
    return (size_t)(entry - map->entries);
}

void *map_value(struct map_entry *entry, size_t size)
{
    if (!entry->value)
        entry->value = mem_alloc(1, size);
    return entry->value;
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

struct strvec map_sorted_keys(const struct map *map)
{
    struct strvec keys = {0};

    for (size_t i = 0; i < map->count; i++)
        strvec_add(&keys, map->entries[i].key);
    strvec_sort_unique(&keys);
    return keys;
}

void map_free(struct map *map)
{
    for (size_t i = 0; i < map->count; i++)
        free(map->entries[i].key);
    free(map->entries);
    free(map->slots);
    *map = (struct map){0};
}

void map_free_all(struct map *map)
{
    for (size_t i = 0; i < map->count; i++)
        free(map->entries[i].value);
    map_free(map);
}
