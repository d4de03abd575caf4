#include "front/cli/answers.h"

#include "base/mem.h"

#include <stdlib.h>

struct answers answers_open(const struct selection *selection)
{
    return (struct answers){selection, groups_of(selection),
                            .given = mem_alloc(selection->unit_count, sizeof(char *))};
}

struct map_entry *answers_add(struct answers *answers, size_t unit, const char *text)
{
    struct map_entry *const entry = map_enter(&answers->texts, text);

    answers->given[unit] = entry->key;
    return entry;
}

static char *heading_with_units(const struct answers *answers, const struct group *group,
                                const struct map_entry *answer)
{
    struct strvec names = {0};

    for (size_t i = 0; i < group->unit_count; i++)
        if (answers->given[group->units[i]] == answer->key)
            strvec_adopt(&names, groups_unit_name(answers->selection->units[group->units[i]]));
    char *const list = groups_brief_list(&names);
    char *const heading = mem_format("%s, in %s", group->label, list);
    free(list);
    strvec_free(&names);
    return heading;
}

struct strvec answers_headings(const struct answers *answers, const struct map_entry *answer)
{
    struct strvec headings = {0};

    for (size_t g = 0; g < answers->groups.count; g++) {
        const struct group *const group = &answers->groups.items[g];
        size_t count = 0, answered = 0;
        for (size_t i = 0; i < group->unit_count; i++) {
            answered += answers->given[group->units[i]] != NULL;
            count += answers->given[group->units[i]] == answer->key;
        }
        if (count > 0)
            strvec_adopt(&headings, count == answered ? mem_strdup(group->label)
                                                      : heading_with_units(answers, group, answer));
    }
    return headings;
}

json_t *answers_group_json(const struct group *group)
{
    return json_pack("{so so}", "config", json_text(group->config->name), "target",
                     json_text(group->target));
}

json_t *answers_marked_json(const struct selection *selection, const struct group *group,
                            const bool *marked)
{
    json_t *const units = json_array(), *const object = answers_group_json(group);

    for (size_t i = 0; i < group->unit_count; i++)
        if (marked[group->units[i]])
            json_array_append_new(units, json_text(selection->units[group->units[i]]->object));
    json_object_set_new(object, "units", units);
    return object;
}

json_t *answers_targets_json(const struct selection *selection, const struct groups *groups,
                             const bool *marked)
{
    json_t *const targets = json_array();

    for (size_t g = 0; g < groups->count; g++)
        if (groups_has_marked(&groups->items[g], marked))
            json_array_append_new(targets,
                                  answers_marked_json(selection, &groups->items[g], marked));
    return targets;
}

json_t *answers_json(const struct answers *answers, const struct map_entry *answer)
{
    bool *const marked = mem_alloc(answers->selection->unit_count, sizeof *marked);

    for (size_t i = 0; i < answers->selection->unit_count; i++)
        marked[i] = answers->given[i] == answer->key;
    json_t *const targets = answers_targets_json(answers->selection, &answers->groups, marked);
    free(marked);
    return targets;
}
