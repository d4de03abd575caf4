#include "query/answer_cache.h"

#include "base/mem.h"
#include "query/trace/survey.h"
#include "record/store.h"

#include <string.h>

/* A unit's key covers what its files hold, but not what readers call them. */
static void add_names(struct buf *asked, const struct config *config)
{
    buf_format(asked, "\n%s\n%s\n%s\n", config->name, config->tree, config->top ? config->top : "");
    for (size_t i = 0; i < config->file_count; i++)
        buf_format(asked, "%d%s\n", config->files[i].kept, config->files[i].path);
}

bool answer_cache_open(struct answer_cache *cache, const char *question,
                       const struct unit *const *units, size_t count)
{
    struct buf asked = {0};
    bool can_keep = count > 0;

    *cache = (struct answer_cache){.warnings = diag_warning_count};
    buf_add_text(&asked, question);
    for (size_t i = 0; i < count && can_keep; i++) {
        const struct config *const config = units[i]->config;
        can_keep = !survey_is_altered(units[i]);
        if (i == 0 || config != units[i - 1]->config)
            add_names(&asked, config);
        buf_add(&asked, &units[i]->key, sizeof units[i]->key);
    }
    cache->store = can_keep ? units[0]->config->store : NULL;
    cache->key = digest_bytes(asked.data, asked.length);
    buf_free(&asked);
    cache->is_reading = can_keep && store_cache_get(cache->store, cache->key, &cache->bytes);
    if (!cache->is_reading)
        buf_free(&cache->bytes);
    return cache->is_reading;
}

/* Returns the bytes that are read, or else those given. */
static const void *carry(struct answer_cache *cache, const void *bytes, size_t size)
{
    if (cache->is_reading) {
        bytes = cache->bytes.data + cache->at;
        cache->at += size;
    } else if (cache->store) {
        buf_add(&cache->bytes, bytes, size);
    }
    return bytes;
}

uint32_t answer_cache_number(struct answer_cache *cache, size_t number)
{
    const uint32_t given = (uint32_t)number;
    uint32_t carried;

    memcpy(&carried, carry(cache, &given, sizeof given), sizeof carried);
    return carried;
}

const char *answer_cache_text(struct answer_cache *cache, const char *text)
{
    const uint32_t size = answer_cache_number(cache, text ? strlen(text) + 1 : 0);
    return size > 0 ? carry(cache, text, size) : NULL;
}

void *answer_cache_array(struct answer_cache *cache, void *items, size_t *count, size_t size)
{
    *count = answer_cache_number(cache, *count);
    return cache->is_reading ? mem_alloc(*count, size) : items;
}

struct map_entry *answer_cache_entry(struct answer_cache *cache, struct map *map, size_t index)
{
    return map_enter(map,
                     answer_cache_text(cache, cache->is_reading ? NULL : map->entries[index].key));
}

void answer_cache_keep(struct answer_cache *cache)
{
    if (cache->is_reading)
        return;
    if (cache->store && cache->warnings == diag_warning_count)
        store_cache_put(cache->store, cache->key, (struct digest){0}, cache->bytes.data,
                        cache->bytes.length);
    buf_free(&cache->bytes);
}
