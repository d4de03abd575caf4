#include "query/groups.h"

#include "base/buf.h"
#include "base/choose.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>

enum { MOST_LISTED = 4 };

static void add_member(struct map *members, const char *target, size_t unit)
{
    struct map_entry *const entry = map_enter(members, target);

    if (!entry->value)
        entry->value = mem_alloc(1, sizeof(struct group));
    struct group *const group = entry->value;
    *MEM_APPEND(group->units, group->unit_count) = unit;
}

static void add_config(struct groups *groups, const struct selection *selection,
                       const struct config *config)
{
    const struct strvec *const wanted = &selection->targets;
    struct strvec names = {0};
    struct map members = {0};

    for (size_t i = 0; i < selection->unit_count; i++) {
        const struct unit *const unit = selection->units[i];
        if (unit->config == config && unit->targets.count == 0)
            add_member(&members, "", i);
        for (size_t t = 0; unit->config == config && t < unit->targets.count; t++)
            if (wanted->count == 0 || strvec_has(wanted, unit->targets.items[t]))
                add_member(&members, unit->targets.items[t], i);
    }
    for (size_t i = 0; i < members.count; i++)
        strvec_add(&names, members.entries[i].key);
    strvec_sort_unique(&names);
    for (size_t i = 1; i <= names.count; i++) {
        const char *const name = names.items[(i - (*names.items[0] != '\0')) % names.count];
        struct group *const group = map_get(&members, name);
        group->config = config;
        group->target = *name ? mem_strdup(name) : NULL;
        if (!*name && names.count == 1)
            group->label = mem_strdup(config->name);
        else if (selection->config_count > 1)
            group->label = mem_format("%s:%s", config->name, *name ? name : GROUPS_NO_TARGET);
        else
            group->label = mem_strdup(*name ? name : GROUPS_NO_TARGET);
        *MEM_APPEND(groups->items, groups->count) = *group;
        free(group);
    }
    strvec_free(&names);
    map_free(&members);
}

struct groups groups_of(const struct selection *selection)
{
    struct groups groups = {0};

    for (size_t i = 0; i < selection->config_count; i++)
        add_config(&groups, selection, selection->configs[i]);
    return groups;
}

char *groups_unit_name(const struct unit *unit)
{
    return mem_format("%s (%s)", unit->source, unit->object);
}

/* A .i's name tells apart even the units that share both a source and an object. */
void groups_keep_unit(struct selection *selection, const char *name)
{
    struct strvec names = {0};
    size_t kept = 0;

    for (size_t i = 0; i < selection->unit_count; i++) {
        strvec_add(&names, selection->units[i]->object);
        strvec_add(&names, selection->units[i]->source);
        strvec_add(&names, selection->units[i]->output);
    }
    strvec_sort_unique(&names);
    const char *const chosen = choose_one("unit", &names, name);
    for (size_t i = 0; i < selection->unit_count; i++) {
        const struct unit *const unit = selection->units[i];
        if (text_is(unit->object, chosen) || text_is(unit->source, chosen) ||
            text_is(unit->output, chosen))
            selection->units[kept++] = unit;
    }
    selection->unit_count = kept;
    strvec_free(&names);
}

char *groups_brief_list(const struct strvec *names)
{
    const size_t shown = names->count > MOST_LISTED + 1 ? MOST_LISTED : names->count;
    struct buf list = {0};

    for (size_t i = 0; i < shown; i++)
        buf_format(&list, "%s%s", i > 0 ? ", " : "", names->items[i]);
    if (shown < names->count)
        buf_format(&list, " and %zu more", names->count - shown);
    return buf_take(&list);
}
