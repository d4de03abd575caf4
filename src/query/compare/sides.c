#include "query/compare/sides.h"

#include "base/choose.h"
#include "base/mem.h"
#include "query/compare/pairing.h"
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

bool sides_share_target(const struct strvec *own, const struct strvec *wanted)
{
    for (size_t i = 0; i < wanted->count; i++)
        if (strvec_has(own, wanted->items[i]))
            return true;
    return wanted->count == 0;
}

struct side sides_of_config(const struct config *config, const struct strvec *targets,
                            bool as_recorded)
{
    struct side side = {.config = config, .as_recorded = as_recorded};

    strvec_add_all(&side.targets, targets->items);
    for (size_t u = 0; u < config->unit_count; u++) {
        struct strvec own = {0};
        if (targets->count > 0)
            sides_targets(&config->units[u], &own);
        if (sides_share_target(&own, targets))
            *MEM_APPEND(side.units, side.unit_count) = &config->units[u];
        strvec_free(&own);
    }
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

static void pair_by_names(struct partners *partners, const struct match *match, bool by_object)
{
    struct strvec keys[2] = {{0}, {0}};

    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < match->sides[side].unit_count; i++) {
            const struct unit *const unit = match->sides[side].units[i];
            strvec_adopt(&keys[side],
                         mem_format("%d\n%s\n%s", (int)unit->kind,
                                    names_of(unit->config, unit->source),
                                    by_object ? names_of(unit->config, unit->object) : ""));
        }
    }
    pairing_by_keys(partners, keys[0].items, keys[1].items);
    strvec_free(&keys[0]);
    strvec_free(&keys[1]);
}

static void add_pair(struct unit_pairs *pairs, const struct match *match, const struct unit *first,
                     const struct unit *second)
{
    *MEM_APPEND(pairs->items, pairs->count) =
        (struct unit_pair){{first, second}, match, .slots = {SIZE_MAX, SIZE_MAX}};
}

void sides_pair(struct match *match, struct unit_pairs *pairs)
{
    const struct side *const first = &match->sides[0], *const second = &match->sides[1];
    struct partners partners = pairing_open_partners(first->unit_count, second->unit_count);

    pair_by_names(&partners, match, true);
    pair_by_names(&partners, match, false);
    match->first_pair = pairs->count;
    for (size_t i = 0; i < first->unit_count; i++)
        add_pair(pairs, match, first->units[i],
                 partners.of_first[i] == PAIRING_NONE ? NULL : second->units[partners.of_first[i]]);
    for (size_t i = 0; i < second->unit_count; i++)
        if (!partners.is_taken[i])
            add_pair(pairs, match, NULL, second->units[i]);
    match->pair_count = pairs->count - match->first_pair;
    free(partners.of_first);
    free(partners.is_taken);
}
