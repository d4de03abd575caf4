#include "front/report/pool.h"

#include "base/mem.h"
#include "front/report/encode.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

void pool_pack(struct pool *pool)
{
    struct buf text = {0};

    pool_drain(pool, &text);
    const size_t room = ZSTD_compressBound(text.length);
    char *const bytes = mem_alloc(room, 1);
    const size_t length = ZSTD_compress(bytes, room, text.data, text.length, 1);
    if (ZSTD_isError(length))
        abort(); /* only a lack of memory does this */
    buf_add(&pool->packed, bytes, length);
    free(bytes);
    buf_free(&text);
}

const struct map *pool_items(struct pool *pool)
{
    if (pool->packed.length > 0) {
        const size_t length = ZSTD_getFrameContentSize(pool->packed.data, pool->packed.length);
        char *const text = mem_alloc(length + 1, 1);
        if (ZSTD_decompress(text, length, pool->packed.data, pool->packed.length) != length)
            abort();
        buf_free(&pool->packed);
        pool_merge(pool, text);
        free(text);
    }
    return &pool->items;
}

json_t *pool_add(struct pool *pool, json_t *item)
{
    struct buf text = {0};

    encode_print(&text, item);
    pool_items(pool);
    return encode_number(map_number(&pool->items, buf_take(&text)));
}

json_t *pool_add_list(struct pool *pool, json_t *links)
{
    return pool_add(pool, json_pack("[o]", links));
}

json_t *pool_add_runs(struct pool *pool, const struct unit_runs *runs)
{
    return pool_add(pool, json_pack("[[]o]", encode_runs(runs)));
}

void pool_drain(struct pool *pool, struct buf *out)
{
    for (size_t i = 0; i < pool_items(pool)->count; i++) {
        buf_add_text(out, pool->items.entries[i].key);
        buf_add_text(out, ",\n");
    }
    map_free(&pool->items);
}

/* Only the links are read, so this is many times quicker than parsing the items. */
size_t pool_merge(struct pool *pool, const char *text)
{
    size_t *numbers = NULL, count = 0, number = 0;

    pool_items(pool);
    for (const char *end; (end = strstr(text, ",\n")); text = end + 2) {
        const char *at = text + strlen("[[");
        struct buf item = {0};
        buf_add_text(&item, "[[");
        for (char *after; *at != ']' && count > 0; at = after + (*after == ',')) {
            const size_t link = strtoul(at, &after, 10);
            buf_format(&item, *after == ',' ? "%zu," : "%zu", numbers[link]);
        }
        buf_add(&item, at, (size_t)(end - at));
        *MEM_APPEND(numbers, count) = number = map_number(&pool->items, buf_take(&item));
    }
    free(numbers);
    return number;
}
