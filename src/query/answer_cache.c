#include "query/answer_cache.h"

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
    if (can_keep && store_cache_get(cache->store, cache->key, &cache->bytes))
        return true;
    buf_free(&cache->bytes);
    return false;
}

uint32_t answer_cache_take_number(struct answer_cache *cache)
{
    uint32_t number;

    memcpy(&number, cache->bytes.data + cache->at, sizeof number);
    cache->at += sizeof number;
    return number;
}

const char *answer_cache_take_text(struct answer_cache *cache)
{
    const uint32_t size = answer_cache_take_number(cache);

    cache->at += size;
    return size > 0 ? cache->bytes.data + cache->at - size : NULL;
}

void answer_cache_put_number(struct answer_cache *cache, size_t number)
{
    const uint32_t narrow = (uint32_t)number;

    if (cache->store)
        buf_add(&cache->bytes, &narrow, sizeof narrow);
}

void answer_cache_put_text(struct answer_cache *cache, const char *text)
{
    answer_cache_put_number(cache, text ? strlen(text) + 1 : 0);
    if (cache->store && text)
        buf_add(&cache->bytes, text, strlen(text) + 1);
}

void answer_cache_keep(struct answer_cache *cache)
{
    if (cache->store && cache->warnings == diag_warning_count)
        store_cache_put(cache->store, cache->key, (struct digest){0}, cache->bytes.data,
                        cache->bytes.length);
    buf_free(&cache->bytes);
}
