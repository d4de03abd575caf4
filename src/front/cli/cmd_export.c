#include "base/path.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "query/export.h"
#include "record/privacy.h"

static void print_json(const struct selection *selection, const struct export_result *result)
{
    putchar('[');
    for (size_t i = 0; i < result->file_count; i++) {
        const struct exported *const file = &result->files[i];
        command_print_item(selection, i,
                           json_pack("{so so so so}", "config", json_text(file->config->name),
                                     "target", json_text(file->target), "file",
                                     json_text(file->source), "path", json_text(file->path)));
    }
    puts("\n]");
}

int cmd_export(int argc, char **argv)
{
    static const struct option options[] = {{"view", required_argument, NULL, 'V'}, {0}};
    struct command_line line = {argc, argv, .options = options,
                                .takes = TAKES_QUERY | TAKES_POLICY};
    enum view view = VIEW_EXPANDED;
    struct selection selection;

    while (command_option(&line) != -1)
        view = command_view(optarg, VIEW_FULL);
    command_expect(&line, 1, 1, "a folder to write to");
    command_check_policy(&line, view);
    command_select(&line, &selection);
    const char *const folder = line.operands.items[0];
    for (size_t i = 0; i < selection.config_count; i++)
        privacy_adopt(selection.configs[i], selection.out, path_resolve(folder));
    const struct export_result result = export_trees(&selection, view, &line.policy, folder);
    command_check(result.error);
    if (line.json)
        print_json(&selection, &result);
    diag_warn("exported %zu file%s of %zu target%s to %s", result.file_count,
              text_plural(result.file_count), result.trees, text_plural(result.trees), folder);
    if (result.extras > 0)
        diag_warn("where a target's units differ on a file, its further texts are named like "
                  "name~2.h (%zu in all)",
                  result.extras);
    return result.complete && selection_is_complete(&selection) ? STATUS_FINE : STATUS_FAILED;
}
