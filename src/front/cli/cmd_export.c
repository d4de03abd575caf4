#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "front/cli/reading.h"
#include "query/export.h"
#include "record/privacy.h"

static void print_json(const struct export_result *result)
{
    putchar('[');
    for (size_t i = 0; i < result->file_count; i++) {
        const struct exported *const file = &result->files[i];
        json_print_item(stdout, i,
                        json_pack("{so so so so}", "config", json_text(file->config->name),
                                  "target", json_text(file->target), "file",
                                  json_text(file->source), "path", json_text(file->path)));
    }
    puts("\n]");
}

int cmd_export(int argc, char **argv)
{
    static const struct option options[] = {
        {"view", required_argument, NULL, 'V'}, READING_POLICY_OPTIONS, {0}};
    struct command_line line = {argc, argv, "", options, .reads = true, .takes_json = true};
    enum view view = VIEW_EXPANDED;
    struct macro_policy policy = {0};
    struct selection selection;

    for (int option; (option = command_option(&line)) != -1;) {
        if (option == 'V')
            view = reading_view(optarg, VIEW_FULL);
        reading_policy(option, &policy);
    }
    command_expect(&line, 1, 1, "a folder to write to");
    reading_check_policy(&policy, view);
    command_select(&line, &selection);
    const char *const folder = line.operands.items[0];
    for (size_t i = 0; i < selection.config_count; i++)
        privacy_adopt(selection.configs[i], selection.out, path_resolve(folder));
    const struct export_result result = export_trees(&selection, view, &policy, folder);
    if (result.error)
        diag_fatal("%s", result.error);
    if (line.json)
        print_json(&result);
    diag_warn("exported %zu file%s of %zu target%s to %s", result.file_count,
              text_plural(result.file_count), result.trees, text_plural(result.trees), folder);
    if (result.extras > 0)
        diag_warn("where a target's units differ on a file, its further texts are named like "
                  "name~2.h (%zu in all)",
                  result.extras);
    return result.complete && reading_is_complete(&selection) ? STATUS_FINE : STATUS_FAILED;
}
