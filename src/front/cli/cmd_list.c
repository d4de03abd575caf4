#include "base/path.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "query/groups.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const kinds[] = {[UNIT_SOURCE] = "unit", [UNIT_SCRIPT] = "script"};

static void print_json(const struct selection *selection)
{
    putchar('[');
    for (size_t i = 0; i < selection->unit_count; i++) {
        const struct unit *const unit = selection->units[i];
        char *const output = config_is_record_only(unit->config) ? NULL : config_output_path(unit);
        command_print_item(
            selection, i,
            json_pack("{so so so so so so so so so ss}", "config", json_text(unit->config->name),
                      "source", json_text(unit->source), "object", json_text(unit->object),
                      "targets", json_list(&unit->targets, json_text), "directory",
                      json_text(unit->directory), "arguments",
                      json_list(&unit->arguments, json_text), "output", json_text(output), "tree",
                      json_text(unit->config->tree), "profile", json_text(unit->profile), "kind",
                      kinds[unit->kind]));
        free(output);
    }
    puts("\n]");
}

static struct strvec config_names(const struct selection *selection)
{
    struct strvec names = {0};

    for (size_t i = 0; i < selection->config_count; i++)
        strvec_add(&names, selection->configs[i]->name);
    return names;
}

static void print_heading(const struct selection *selection, const struct group *group)
{
    const struct config *const config = group->config;
    size_t counts[] = {[UNIT_SOURCE] = 0, [UNIT_SCRIPT] = 0};
    const char *separator = "";

    for (size_t u = 0; u < group->unit_count; u++)
        counts[selection->units[group->units[u]]->kind]++;
    printf("%s:%s (", config->name,
           group->target ? names_of(config, group->target) : " in no target");
    for (enum unit_kind kind = UNIT_SOURCE; kind <= UNIT_SCRIPT; kind++) {
        if (counts[kind] > 0)
            printf("%s%zu %s%s", separator, counts[kind], kinds[kind], text_plural(counts[kind]));
        separator = counts[kind] > 0 ? ", " : "";
    }
    putchar(')');
    separator = ", also as ";
    for (size_t i = 0; group->target && i < config->copies.count; i++) {
        if (text_is(config->originals.items[i], group->target)) {
            printf("%s%s", separator, names_of(config, config->copies.items[i]));
            separator = ", ";
        }
    }
    putchar('\n');
}

static void print_group(const struct selection *selection, const struct group *group)
{
    char *const folder = path_for_user(group->config->folder);
    size_t width = 0;

    print_heading(selection, group);
    for (size_t u = 0; u < group->unit_count; u++) {
        const size_t length =
            strlen(names_of(group->config, selection->units[group->units[u]]->source));
        width = length > width ? length : width;
    }
    for (size_t u = 0; u < group->unit_count; u++) {
        const struct unit *const unit = selection->units[group->units[u]];
        if (config_is_record_only(unit->config))
            printf("  %s\n", names_of(unit->config, unit->source));
        else
            printf("  %-*s  %s/%s\n", (int)width, names_of(unit->config, unit->source), folder,
                   unit->output);
    }
    free(folder);
}

int cmd_list(int argc, char **argv)
{
    static const struct option options[] = {{"targets", no_argument, NULL, 'T'},
                                            {"configs", no_argument, NULL, 'C'},
                                            {"kind", required_argument, NULL, 'K'},
                                            {0}};
    struct command_line line = {argc, argv, .options = options, .takes = TAKES_QUERY};
    struct selection selection;
    const char *kind = kinds[UNIT_SOURCE];
    int form = 0;

    for (int option; (option = command_option(&line)) != -1;) {
        if (option != 'K' && form && form != option)
            diag_fatal("choose one of --targets and --configs");
        if (option == 'K')
            kind = optarg;
        else
            form = option;
    }
    command_expect(&line, 0, 0, "nothing");
    const bool wants_scripts = strcasecmp(kind, kinds[UNIT_SCRIPT]) == 0;
    const bool wants_all = strcasecmp(kind, "all") == 0;
    if (!wants_scripts && !wants_all && strcasecmp(kind, kinds[UNIT_SOURCE]) != 0)
        diag_fatal("no kind '%s'; choose unit, script or all", kind);
    command_select(&line, &selection);
    command_warn_of_caveats(&selection);
    if (!wants_all)
        groups_keep_kind(&selection, wants_scripts ? UNIT_SCRIPT : UNIT_SOURCE);
    if (form) {
        const struct strvec names =
            form == 'T' ? groups_target_names(&selection) : config_names(&selection);
        if (line.json)
            command_print_json(&selection, json_list(&names, json_text));
        for (size_t i = 0; i < names.count && !line.json; i++)
            puts(names.items[i]);
    } else if (line.json) {
        print_json(&selection);
    } else {
        const struct groups groups = groups_of(&selection);
        for (size_t i = 0; i < groups.count; i++)
            print_group(&selection, &groups.items[i]);
    }
    return STATUS_FINE;
}
