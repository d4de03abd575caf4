#include "query/groups.h"

#include "base/buf.h"
#include "base/choose.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/text.h"
#include "record/names.h"

enum { MOST_LISTED = 4 };

static void add_member(struct map *members, const char *target, const struct selection *selection,
                       size_t unit)
{
    struct group *const group = map_value(map_enter(members, target), sizeof *group);

    *MEM_APPEND(group->units, group->unit_count) = unit;
    group->has_source |= selection->units[unit]->kind == UNIT_SOURCE;
}

static void add_group(struct groups *groups, const struct selection *selection,
                      const struct config *config, const struct map *members, const char *name)
{
    struct group *const group = MEM_APPEND(groups->items, groups->count);

    *group = *(const struct group *)map_get(members, name);
    group->config = config;
    group->target = *name ? mem_strdup(name) : NULL;
    group->label = !*name && members->count == 1
                       ? mem_strdup(config->name)
                       : groups_label(config, group->target, selection->config_count > 1);
}

static void add_config(struct groups *groups, const struct selection *selection,
                       const struct config *config, bool with_copies)
{
    const struct strvec *const wanted = selection_targets(selection, config);
    struct map members = {0}; /* from a target, or "" for none, to a group that has only units */

    for (size_t i = 0; i < selection->unit_count; i++) {
        const struct unit *const unit = selection->units[i];
        if (unit->config == config && unit->targets.count == 0)
            add_member(&members, "", selection, i);
        for (size_t t = 0; unit->config == config && t < unit->targets.count; t++)
            if (with_copies ? wanted->count == 0 || strvec_has(wanted, unit->targets.items[t])
                            : names_is_shown(config, unit->targets.items[t], wanted))
                add_member(&members, unit->targets.items[t], selection, i);
    }
    struct strvec names = map_sorted_keys(&members);
    for (size_t i = 0; i < names.count; i++)
        if (*names.items[i])
            add_group(groups, selection, config, &members, names.items[i]);
    if (map_find(&members, ""))
        add_group(groups, selection, config, &members, "");
    strvec_free(&names);
    map_free_all(&members);
}

static struct groups gather(const struct selection *selection, bool with_copies)
{
    struct groups groups = {0};

    for (size_t i = 0; i < selection->config_count; i++)
        add_config(&groups, selection, selection->configs[i], with_copies);
    return groups;
}

struct groups groups_of(const struct selection *selection)
{
    return gather(selection, false);
}

bool groups_has_marked(const struct group *group, const bool *marked)
{
    for (size_t i = 0; i < group->unit_count; i++)
        if (marked[group->units[i]])
            return true;
    return false;
}

const struct artifact *groups_artifact_with(const struct group *group, const char *path)
{
    const struct image *const image = &group->config->image;

    for (size_t i = 0; i < image->artifact_count; i++) {
        const struct artifact *const artifact = &image->artifacts[i];
        const bool is_in = group->target ? strvec_has(&artifact->targets, group->target)
                                         : artifact->targets.count == 0;
        for (size_t n = 0; is_in && n < artifact->ingredient_count; n++)
            if (text_is(artifact->ingredients[n].path, path))
                return artifact;
    }
    return NULL;
}

char *groups_label(const struct config *config, const char *target, bool names_config)
{
    const char *const name = target ? names_of(config, target) : GROUPS_NO_TARGET;

    return names_config ? mem_format("%s:%s", config->name, name) : mem_strdup(name);
}

char *groups_unit_name(const struct unit *unit)
{
    return mem_format("%s (%s)", names_of(unit->config, unit->source),
                      names_of(unit->config, unit->object));
}

/* A .i's name tells apart even the units that share both a source and an object. */
char *groups_keep_unit(struct selection *selection, const char *name)
{
    struct strvec names = {0}, chosen = {0};
    size_t kept = 0;

    for (size_t i = 0; i < selection->unit_count; i++) {
        strvec_add(&names, selection->units[i]->object);
        strvec_add(&names, selection->units[i]->source);
        if (selection->units[i]->output)
            strvec_add(&names, selection->units[i]->output);
    }
    strvec_sort_unique(&names);
    char *const error = choose_some("unit", &names, name, &chosen);
    for (size_t i = 0; i < selection->unit_count; i++) {
        const struct unit *const unit = selection->units[i];
        if (strvec_has(&chosen, unit->object) || strvec_has(&chosen, unit->source) ||
            (unit->output && strvec_has(&chosen, unit->output)))
            selection->units[kept++] = unit;
    }
    selection->unit_count = kept;
    strvec_free(&names);
    strvec_free(&chosen);
    return error;
}

void groups_keep_kind(struct selection *selection, enum unit_kind kind)
{
    size_t kept = 0;

    for (size_t i = 0; i < selection->unit_count; i++)
        if (selection->units[i]->kind == kind)
            selection->units[kept++] = selection->units[i];
    selection->unit_count = kept;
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

struct strvec groups_target_names(const struct selection *selection)
{
    const struct groups groups = gather(selection, true);
    struct strvec names = {0};

    for (size_t i = 0; i < groups.count; i++) {
        const struct group *const group = &groups.items[i];
        if (group->target &&
            (selection->targets.count > 0 || *names_original(group->config, group->target)))
            strvec_add(&names, group->target);
    }
    strvec_sort_unique(&names);
    return names;
}
