#include "front/report/scope.h"

#include "base/path.h"
#include "base/text.h"
#include "front/report/encode.h"
#include "record/fresh.h"
#include "record/inputs.h"
#include "record/names.h"

#include <stdlib.h>

enum { NANOSECONDS = 1000000000 };

/* Takes over the list. */
static json_t *sorted_list(struct strvec names)
{
    strvec_sort_unique(&names);
    json_t *const list = json_list(&names, encode_text);
    strvec_free(&names);
    return list;
}

/* A file that was read has the name of its page, however the compiler came to it. */
static void add_lookup(struct strvec *names, const struct config *config,
                       const struct lookup *lookup)
{
    char *const path =
        path_clean(config->tree, lookup->kind == LOOKUP_READ ? config->files[lookup->file].path
                                 : lookup->place             ? lookup->place
                                                             : lookup->name);

    strvec_add(names, names_of(config, path));
    free(path);
}

/* Returns what the selected units of a configuration would now find changed, new or gone. */
static json_t *edited_files(const struct selection *selection, const struct config *config)
{
    struct strvec names = {0};

    for (size_t u = 0; u < selection->unit_count && !config->as_recorded; u++) {
        const struct unit *const unit = selection->units[u];
        size_t count;
        if (unit->config != config || !fresh_unit_change(unit))
            continue;
        const struct lookup **const lookups = config_lookups(unit, &count);
        for (size_t i = 0; i < count; i++)
            if (!fresh_lookup(config, lookups[i]))
                add_lookup(&names, config, lookups[i]);
        free(lookups);
    }
    return sorted_list(names);
}

static json_t *changed_inputs(const struct selection *selection, const struct config *config)
{
    struct strvec names = {0};

    for (size_t i = 0;
         i < config->input_count && selection->stale.count > 0 && !config->as_recorded; i++) {
        char *const change = inputs_change(config, &config->inputs[i]);
        if (change)
            strvec_add(&names, names_of(config, change));
        free(change);
    }
    return sorted_list(names);
}

json_t *scope_configs(const struct selection *selection)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < selection->config_count; i++) {
        const struct config *const config = selection->configs[i];
        json_array_append_new(
            list,
            json_pack("{so so so sI sb so so so so sb}", "name", encode_text(config->name), "tree",
                      encode_text(config->tree), "top", encode_text(config->top), "recorded",
                      (json_int_t)(config->started / NANOSECONDS), "asRecorded",
                      config->as_recorded, "problems", json_list(&config->problems, encode_text),
                      "caveats", json_list(&config->caveats, encode_text), "edited",
                      edited_files(selection, config), "changedInputs",
                      changed_inputs(selection, config), "failedSince",
                      selection_run_failed(selection, config)));
    }
    return list;
}

/* A link may name an image by one of its other forms, and an older link by its whole path. */
static json_t *other_names(const struct group *group)
{
    const struct config *const config = group->config;
    json_t *const names =
        json_pack("[o]", encode_text(group->target ? group->target : GROUPS_NO_TARGET));

    for (size_t i = 0; group->target && i < config->copies.count; i++)
        if (text_is(names_original(config, config->copies.items[i]), group->target))
            json_array_append_new(names, encode_text(config->copies.items[i]));
    return names;
}

json_t *scope_targets(const struct groups *groups, const bool *answered)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < groups->count; i++) {
        const struct group *const group = &groups->items[i];
        size_t stale = 0;
        for (size_t u = 0; u < group->unit_count; u++)
            stale += !answered[group->units[u]];
        json_array_append_new(
            list,
            json_pack("{so so so so so so}", "label", encode_text(group->label), "config",
                      encode_text(group->config->name), "path",
                      encode_text(group->target ? names_of(group->config, group->target) : NULL),
                      "names", other_names(group), "units", encode_number(group->unit_count),
                      "stale", encode_number(stale)));
    }
    return list;
}

json_t *scope_units(const struct selection *selection, const struct tally *tally,
                    const bool *answered)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < selection->unit_count; i++) {
        const struct unit *const unit = selection->units[i];
        json_t *const targets = json_array();
        for (size_t g = 0; g < tally->units[i].count; g++)
            json_array_append_new(targets, encode_number(tally->units[i].groups[g]));
        json_array_append_new(list,
                              json_pack("[oooi]", encode_text(names_of(unit->config, unit->source)),
                                        encode_text(names_of(unit->config, unit->object)), targets,
                                        answered[i]));
    }
    return list;
}
