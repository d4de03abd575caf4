#include "query/compare/renames.h"

#include "base/mem.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A line that more files have, such as one of a licence, says nothing of which is meant. */
enum { MOST_HOLDERS = 16 };

struct holders {
    size_t *items;
    size_t count;
};

static struct strvec lines_of(const struct buf *text)
{
    struct strvec lines = {0};

    strvec_split(&lines, text->length > 0 ? text->data : "", "\r\n");
    strvec_sort_unique(&lines);
    return lines;
}

void renames_add(struct renames *renames, struct buf text)
{
    struct strvec lines = lines_of(&text);

    for (size_t i = 0; i < lines.count; i++) {
        struct map_entry *const entry = map_enter(&renames->holders, lines.items[i]);
        if (!entry->value)
            entry->value = mem_alloc(1, sizeof(struct holders));
        struct holders *const holders = entry->value;
        *MEM_APPEND(holders->items, holders->count) = renames->count;
    }
    *MEM_APPEND(renames->texts, renames->count) = text;
    strvec_free(&lines);
}

const struct buf *renames_find(const struct renames *renames, const struct buf *text)
{
    struct strvec lines = lines_of(text);
    size_t *const shared = mem_alloc(renames->count + 1, sizeof *shared);
    size_t telling = 0, best = renames->count;

    for (size_t i = 0; i < lines.count; i++) {
        const struct holders *const holders = map_get(&renames->holders, lines.items[i]);
        if (holders && holders->count > MOST_HOLDERS)
            continue;
        telling++;
        for (size_t h = 0; holders && h < holders->count; h++)
            shared[holders->items[h]]++;
    }
    for (size_t i = 0; i < renames->count; i++) {
        const struct buf *const old = &renames->texts[i];
        if (old->length == text->length && text->length > 0 &&
            memcmp(old->data, text->data, text->length) == 0)
            shared[i] = SIZE_MAX;
        if (shared[i] > shared[best] && shared[i] > telling / 2)
            best = i;
    }
    strvec_free(&lines);
    free(shared);
    return best < renames->count ? &renames->texts[best] : NULL;
}
