#include "front/cli/answers.h"

#include "base/mem.h"
#include "front/cli/reading.h"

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

struct strvec answers_headings(const struct answers *answers, const struct map_entry *answer)
{
    struct strvec headings = {0};

    for (size_t g = 0; g < answers->groups.count; g++) {
        const struct group *const group = &answers->groups.items[g];
        size_t *const members = mem_alloc(group->unit_count, sizeof *members);
        size_t count = 0, answered = 0;
        for (size_t i = 0; i < group->unit_count; i++) {
            answered += answers->given[group->units[i]] != NULL;
            if (answers->given[group->units[i]] == answer->key)
                members[count++] = group->units[i];
        }
        if (count > 0 && count == answered) {
            strvec_add(&headings, group->label);
        } else if (count > 0) {
            char *const units = reading_unit_list(answers->selection->units, members, count);
            strvec_adopt(&headings, mem_format("%s, in %s", group->label, units));
            free(units);
        }
        free(members);
    }
    return headings;
}

json_t *answers_json(const struct answers *answers, const struct map_entry *answer)
{
    json_t *const targets = json_array();

    for (size_t g = 0; g < answers->groups.count; g++) {
        const struct group *const group = &answers->groups.items[g];
        json_t *const units = json_array();
        for (size_t i = 0; i < group->unit_count; i++)
            if (answers->given[group->units[i]] == answer->key)
                json_array_append_new(
                    units, json_text(answers->selection->units[group->units[i]]->object));
        if (json_array_size(units) > 0)
            json_array_append_new(targets,
                                  json_pack("{so so sO}", "config", json_text(group->config->name),
                                            "target", json_text(group->target), "units", units));
        json_decref(units);
    }
    return targets;
}
