#include "base/text.h"
#include "cli/reading.h"
#include "query/export.h"

int cmd_export(int argc, char **argv)
{
    static const struct option options[] = {{"view", required_argument, NULL, 'V'}, {0}};
    struct command_line line = {argc, argv, "", options, .reads = true};
    enum view view = VIEW_EXPANDED;
    struct selection selection;

    while (command_option(&line) != -1)
        view = reading_view(optarg, VIEW_ACTIVE);
    command_expect(&line, 1, 1, "a folder to write to");
    command_select(&line, &selection);
    const char *const folder = line.operands.items[0];
    const struct export_result result = export_trees(&selection, view, folder);
    diag_warn("exported %zu file%s of %zu target%s to %s", result.files, text_plural(result.files),
              result.trees, text_plural(result.trees), folder);
    if (result.extras > 0)
        diag_warn("where a target's units differ on a file, its further texts are named like "
                  "name~2.h (%zu in all)",
                  result.extras);
    return result.complete && reading_is_complete(&selection) ? STATUS_FINE : STATUS_FAILED;
}
