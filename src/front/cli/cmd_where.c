#include "front/cli/reading.h"
#include "front/cli/terminal.h"
#include "front/cli/where_print.h"

int cmd_where(int argc, char **argv)
{
    static const struct option options[] = {
        {"uses", no_argument, NULL, 's'}, {"unit", required_argument, NULL, 'u'}, {0}};
    struct command_line line = {argc,
                                argv,
                                "",
                                options,
                                .reads = true,
                                .takes_json = true,
                                .takes_what_if = true,
                                .takes_failed = true};
    struct selection selection;
    const char *unit = NULL;
    bool wants_uses = false;

    for (int option; (option = command_option(&line)) != -1;) {
        wants_uses |= option == 's';
        unit = option == 'u' ? optarg : unit;
    }
    command_expect(&line, 1, 1, "a name");
    reading_select(&line, unit, &selection);
    const char *const glob = line.operands.items[0];
    const struct usages usages =
        wants_uses ? usage_find(&selection, &line.operands, true) : (struct usages){0};
    const struct where where =
        usages.count == 0 ? where_expect(&selection, glob) : (struct where){0};
    if (wants_uses && usages.count == 0)
        diag_warn("none of the project's files uses '%s'", glob);
    const bool is_complete = wants_uses ? usages.is_complete : where.is_complete;
    if (!is_complete)
        diag_warn("what only those units compile is listed as if none did, or not at all");
    terminal_open();
    if (wants_uses)
        where_print_uses(&selection, &usages, line.json);
    else
        where_print(&selection, &where, line.json);
    return terminal_close(is_complete && selection_is_complete(&selection) ? STATUS_FINE
                                                                           : STATUS_FAILED);
}
