#include "base/json.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

static void print_json(const struct selection *selection)
{
    putchar('[');
    for (size_t i = 0; i < selection->unit_count; i++) {
        const struct unit *const unit = selection->units[i];
        char *const output = config_output_path(unit);
        json_print_item(
            stdout, i,
            json_pack("{so so so so so so so so so}", "config", json_text(unit->config->name),
                      "source", json_text(unit->source), "object", json_text(unit->object),
                      "targets", json_list(&unit->targets, json_text), "directory",
                      json_text(unit->directory), "arguments",
                      json_list(&unit->arguments, json_text), "output", json_text(output), "tree",
                      json_text(unit->config->tree), "profile", json_text(unit->profile)));
        free(output);
    }
    puts("\n]");
}

static void print_targets(const struct selection *selection)
{
    struct strvec targets = {0};

    for (size_t i = 0; i < selection->config_count; i++)
        config_targets(selection->configs[i], &targets);
    for (size_t i = 0; i < targets.count; i++)
        if (selection->targets.count == 0 || strvec_has(&selection->targets, targets.items[i]))
            puts(targets.items[i]);
}

struct group {
    const struct unit **units;
    size_t count;
    int width; /* of the longest source */
};

static void add_to_group(struct map *groups, const char *target, const struct unit *unit)
{
    struct map_entry *const entry = map_enter(groups, target);
    struct group *const group = entry->value ? entry->value : mem_alloc(1, sizeof *group);

    entry->value = group;
    *MEM_APPEND(group->units, group->count) = unit;
    if ((int)strlen(unit->source) > group->width)
        group->width = (int)strlen(unit->source);
}

static void print_config(const struct selection *selection, const struct config *config)
{
    const char *const folder = path_for_user(config->folder);
    struct strvec names = {0};
    struct map groups = {0};

    for (size_t i = 0; i < selection->unit_count; i++) {
        const struct unit *const unit = selection->units[i];
        if (unit->config == config && unit->targets.count == 0)
            add_to_group(&groups, "", unit);
        for (size_t t = 0; unit->config == config && t < unit->targets.count; t++)
            add_to_group(&groups, unit->targets.items[t], unit);
    }
    strvec_add_all(&names, selection->targets.items);
    if (names.count == 0)
        config_targets(config, &names);
    strvec_add(&names, "");
    for (size_t i = 0; i < names.count; i++) {
        const struct group *const group = map_get(&groups, names.items[i]);
        if (!group)
            continue;
        printf("%s:%s (%zu unit%s)\n", config->name,
               *names.items[i] ? names.items[i] : " in no target", group->count,
               text_plural(group->count));
        for (size_t u = 0; u < group->count; u++)
            printf("  %-*s  %s/%s\n", group->width, group->units[u]->source, folder,
                   group->units[u]->output);
    }
}

int cmd_list(int argc, char **argv)
{
    static const struct option options[] = {{"json", no_argument, NULL, 'J'},
                                            {"targets", no_argument, NULL, 'T'},
                                            {"configs", no_argument, NULL, 'C'},
                                            {0}};
    struct command_line line = {.argc = argc, .argv = argv, .options = options, .reads = true};
    struct selection selection;
    int form = 0;

    for (int option; (option = command_option(&line)) != -1; form = option)
        if (form && form != option)
            diag_fatal("choose one of --json, --targets and --configs");
    command_expect(&line, 0, 0, "nothing");
    command_select(&line, &selection);
    if (form == 'J')
        print_json(&selection);
    else if (form == 'T')
        print_targets(&selection);
    else
        for (size_t i = 0; i < selection.config_count; i++)
            if (form == 'C')
                puts(selection.configs[i]->name);
            else
                print_config(&selection, selection.configs[i]);
    return STATUS_FINE;
}
