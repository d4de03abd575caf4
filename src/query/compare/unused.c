#include "query/compare/unused.h"

#include "base/mem.h"
#include "query/texts.h"
#include "query/where/usage.h"

#include <stdlib.h>

static struct strvec names_left(const struct stretches *stretches, const struct map *used)
{
    struct strvec names = {0};

    for (size_t i = 0; i < stretches->count; i++)
        if (stretches->items[i].macros.count > 0 &&
            !map_find(used, *stretches->items[i].macros.items))
            strvec_add(&names, *stretches->items[i].macros.items);
    return names;
}

/* Most changed macros are used by the first few units, so the batches start small. */
static void add_used(struct map *used, const struct stretches *stretches, const struct unit **units,
                     size_t count)
{
    for (size_t first = 0, batch = 2; first < count; first += batch, batch *= 4) {
        struct strvec names = names_left(stretches, used);
        if (names.count == 0)
            return;
        const struct usages usages = usage_find(
            &(struct selection){.units = units + first,
                                .unit_count = batch < count - first ? batch : count - first},
            &names, false);
        for (size_t i = 0; i < usages.count; i++) {
            const struct usage *const usage = &usages.items[i];
            if (usage->units.count > 0 && usage->role != MENTION_BODY &&
                usage->role != MENTION_UNDEF)
                map_add(used, usage->name);
        }
        strvec_free(&names);
    }
}

/* System headers are not traced, so one that names a macro, as _GNU_SOURCE, is taken to use it. */
static void add_named(struct map *used, const struct strvec *names, const struct unit *unit,
                      struct map *seen)
{
    for (size_t r = 0; r < unit->read_count; r++) {
        const struct file *const file = &unit->config->files[unit->reads[r]];
        struct buf text = {0};
        if (file->system && map_add(seen, file->path))
            free(config_read_file(unit->config, file, &text));
        for (size_t i = 0; i < names->count && text.length > 0; i++)
            if (texts_may_hold(text.data, text.length, names->items[i]))
                map_add(used, names->items[i]);
        buf_free(&text);
    }
}

void unused_keep(struct stretches *stretches, const struct comparison *comparison)
{
    const struct unit **units = NULL;
    struct map used = {0}, seen = {0};
    size_t count = 0, kept = 0;

    for (int differs = 1; differs >= 0; differs--) {
        for (size_t i = 0; i < comparison->pairs.count; i++) {
            const struct unit_pair *const pair = &comparison->pairs.items[i];
            if (pair->slots[1] != SIZE_MAX && !pair->failure &&
                (pair->verdict == PAIR_DIFFERENT) == differs)
                *MEM_APPEND(units, count) = pair->units[1];
        }
    }
    add_used(&used, stretches, units, count);
    struct strvec names = names_left(stretches, &used);
    for (size_t i = 0; i < count && names.count > 0; i++)
        add_named(&used, &names, units[i], &seen);
    for (size_t i = 0; i < stretches->count; i++) {
        const struct stretch *const stretch = &stretches->items[i];
        struct stretch *const last = kept > 0 ? &stretches->items[kept - 1] : NULL;
        if (stretch->macros.count > 0 && map_find(&used, *stretch->macros.items))
            continue;
        if (stretch->macros.count > 0 && last && last->macros.count > 0 &&
            last->path == stretch->path && last->last + 1 == stretch->first) {
            strvec_add(&last->macros, *stretch->macros.items);
            last->last = stretch->last;
        } else {
            stretches->items[kept++] = *stretch;
        }
    }
    stretches->count = kept;
    strvec_free(&names);
    map_free(&used);
    map_free(&seen);
    free(units);
}
