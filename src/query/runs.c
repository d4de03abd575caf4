#include "query/runs.h"

#include "base/mem.h"

#include <string.h>

void runs_add(struct unit_runs *runs, uint32_t unit)
{
    if (runs->count > 0 && runs->items[runs->count - 1].last + 1 >= unit)
        runs->items[runs->count - 1].last = unit;
    else
        *MEM_APPEND(runs->items, runs->count) = (struct unit_run){unit, unit};
}

bool *runs_mask(const struct unit_runs *runs, size_t unit_count)
{
    bool *const mask = mem_alloc(unit_count, sizeof *mask);

    for (size_t i = 0; i < runs->count; i++)
        memset(mask + runs->items[i].first, true, runs->items[i].last - runs->items[i].first + 1);
    return mask;
}

void runs_carry(struct answer_cache *cache, struct unit_runs *runs)
{
    runs->items = answer_cache_array(cache, runs->items, &runs->count, sizeof *runs->items);
    for (size_t i = 0; i < runs->count; i++) {
        runs->items[i].first = answer_cache_number(cache, runs->items[i].first);
        runs->items[i].last = answer_cache_number(cache, runs->items[i].last);
    }
}
