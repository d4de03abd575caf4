#include "front/cli/command.h"
#include "front/cli/terminal.h"
#include "front/cli/where_print.h"

int cmd_where(int argc, char **argv)
{
    static const struct option options[] = {{"uses", no_argument, NULL, 's'}, {0}};
    struct command_line line = {argc, argv, .options = options, .takes = TAKES_QUESTION};
    struct selection selection;
    bool wants_uses = false;

    while (command_option(&line) != -1)
        wants_uses = true;
    command_expect(&line, 1, 1, "a name");
    command_select(&line, &selection);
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
    return is_complete && selection_is_complete(&selection) ? STATUS_FINE : STATUS_FAILED;
}
