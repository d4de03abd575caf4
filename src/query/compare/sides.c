#include "query/compare/sides.h"

#include "base/choose.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/text.h"
#include "record/fresh.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

void sides_targets(const struct unit *unit, struct strvec *targets)
{
    const struct image *const image = &unit->config->image;

    strvec_add_all(targets, unit->targets.items);
    for (size_t i = 0; unit->kind == UNIT_SCRIPT && i < image->artifact_count; i++)
        if (strvec_has(&image->artifacts[i].scripts, unit->object))
            strvec_add_all(targets, image->artifacts[i].targets.items);
}

static bool is_wanted(const struct unit *unit, const struct strvec *wanted)
{
    struct strvec own = {0};
    bool is = false;

    sides_targets(unit, &own);
    for (size_t i = 0; i < wanted->count && !is; i++)
        is = strvec_has(&own, wanted->items[i]);
    strvec_free(&own);
    return is;
}

struct side sides_of_config(const struct config *config, const struct strvec *targets,
                            bool as_recorded)
{
    struct side side = {.config = config, .as_recorded = as_recorded};

    strvec_add_all(&side.targets, targets->items);
    for (size_t u = 0; u < config->unit_count; u++)
        if (targets->count == 0 || is_wanted(&config->units[u], targets))
            *MEM_APPEND(side.units, side.unit_count) = &config->units[u];
    return side;
}

void sides_replace(struct side *side, const struct config *config, bool as_recorded)
{
    struct side old = *side;

    *side = sides_of_config(config, &old.targets, as_recorded);
    strvec_free(&old.targets);
    free(old.units);
}

static const struct config *config_named(const struct selection *selection, const char *name,
                                         size_t length)
{
    for (size_t i = 0; i < selection->config_count; i++) {
        const char *const own = selection->configs[i]->name;
        if (strlen(own) == length && strncmp(own, name, length) == 0)
            return selection->configs[i];
    }
    return NULL;
}

/* Finds the one configuration that has a target. */
static char *find_owner(const struct selection *selection, const char *target,
                        const struct config **owner)
{
    struct strvec choices = {0};
    char *error = NULL;

    for (size_t i = 0; i < selection->config_count; i++) {
        struct strvec targets = {0};
        config_targets(selection->configs[i], &targets);
        if (strvec_has(&targets, target)) {
            *owner = selection->configs[i];
            strvec_adopt(&choices, mem_format("%s:%s", (*owner)->name, target));
        }
        strvec_free(&targets);
    }
    if (choices.count > 1) {
        char *const list = strvec_join(&choices, ", ");
        error = mem_format("several configurations have that target; name one of: %s", list);
        free(list);
    }
    strvec_free(&choices);
    return error;
}

static char *read_side(struct side *side, const struct selection *selection, const char *name)
{
    const struct config *config = config_named(selection, name, strlen(name));
    const char *const colon = strchr(name, ':');
    struct strvec known = {0}, targets = {0};
    char *error = NULL;

    if (!config && colon && (config = config_named(selection, name, (size_t)(colon - name)))) {
        config_targets(config, &known);
        error = choose_some("target", &known, colon + 1, &targets);
    } else if (!config) {
        for (size_t i = 0; i < selection->config_count; i++) {
            config_targets(selection->configs[i], &known);
            strvec_add(&known, selection->configs[i]->name);
        }
        error = choose_some("target or configuration", &known, name, &targets);
        if (!error)
            error = find_owner(selection, targets.items[0], &config);
    }
    if (!error && config && targets.count <= 1)
        *side = sides_of_config(
            config, targets.count > 0 ? &targets : selection_targets(selection, config), true);
    else if (!error)
        error = mem_format("a side is one target or configuration, so '%s' cannot be one", name);
    strvec_free(&known);
    strvec_free(&targets);
    return error;
}

char *sides_named(struct match *match, const struct selection *selection, char *const names[2])
{
    *match = (struct match){0};
    for (int i = 0; i < 2; i++) {
        char *const error = read_side(&match->sides[i], selection, names[i]);
        if (error)
            return error;
    }
    if (match->sides[0].config == match->sides[1].config)
        match->sides[0].as_recorded = match->sides[1].as_recorded = selection->as_recorded;
    return NULL;
}

const char *sides_moved_on(const struct match *match)
{
    for (int s = 0; s < 2; s++) {
        const struct side *const side = &match->sides[s];
        for (size_t i = 0; side->as_recorded && !side->config->as_recorded && i < side->unit_count;
             i++) {
            const struct lookup *const change = fresh_unit_change(side->units[i]);
            if (change)
                return names_of(side->config, change->place ? change->place : change->name);
        }
    }
    return NULL;
}

/* The second side's units that have one key and no partner yet. */
struct queue {
    size_t *units;
    size_t count, next;
};

static struct queue *queue_of(struct map *queues, const struct unit *unit, bool by_object)
{
    char *const key =
        mem_format("%d\n%s\n%s", (int)unit->kind, names_of(unit->config, unit->source),
                   by_object ? names_of(unit->config, unit->object) : "");
    struct map_entry *const entry = map_enter(queues, key);

    free(key);
    if (!entry->value)
        entry->value = mem_alloc(1, sizeof(struct queue));
    return entry->value;
}

static void find_partners(struct unit_pair *firsts, const struct match *match, bool *taken,
                          bool by_object)
{
    const struct side *const second = &match->sides[1];
    struct map queues = {0};

    for (size_t i = 0; i < second->unit_count; i++) {
        struct queue *const queue = queue_of(&queues, second->units[i], by_object);
        if (!taken[i])
            *MEM_APPEND(queue->units, queue->count) = i;
    }
    for (size_t i = 0; i < match->sides[0].unit_count; i++) {
        struct queue *const queue = queue_of(&queues, firsts[i].units[0], by_object);
        if (firsts[i].units[1] || queue->next == queue->count)
            continue;
        taken[queue->units[queue->next]] = true;
        firsts[i].units[1] = second->units[queue->units[queue->next++]];
    }
    for (size_t i = 0; i < queues.count; i++) {
        free(((struct queue *)queues.entries[i].value)->units);
        free(queues.entries[i].value);
    }
    map_free(&queues);
}

void sides_pair(struct match *match, struct unit_pairs *pairs)
{
    const struct side *const first = &match->sides[0], *const second = &match->sides[1];
    bool *const taken = mem_alloc(second->unit_count, sizeof *taken);

    match->first_pair = pairs->count;
    for (size_t i = 0; i < first->unit_count; i++)
        *MEM_APPEND(pairs->items, pairs->count) =
            (struct unit_pair){.units = {first->units[i]}, .match = match};
    for (int by_object = 1; by_object >= 0 && first->unit_count > 0; by_object--)
        find_partners(pairs->items + match->first_pair, match, taken, by_object);
    for (size_t i = 0; i < second->unit_count; i++)
        if (!taken[i])
            *MEM_APPEND(pairs->items, pairs->count) =
                (struct unit_pair){.units = {NULL, second->units[i]}, .match = match};
    match->pair_count = pairs->count - match->first_pair;
    free(taken);
}
