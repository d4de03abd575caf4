#include "base/json.h"
#include "base/path.h"
#include "cli/reading.h"
#include "cli/terminal.h"
#include "query/dead.h"
#include "query/subject.h"

#include <stdlib.h>

/* A range, with the name of its file and of the configuration that generated that, if one did. */
struct finding {
    const char *name, *generated_in;
    const struct dead_range *range;
};

static void print_text(const struct finding *finding, bool for_editor)
{
    const struct dead_range *const range = finding->range;
    char *const path = path_for_user(range->variant->file->path);

    terminal_print(COLOUR_MAGENTA, for_editor ? path : finding->name);
    printf(":%u", range->first);
    if (for_editor)
        printf(": dead to line %u", range->last);
    else if (range->last > range->first)
        printf("-%u", range->last);
    printf(": %s", range->condition);
    if (finding->generated_in)
        printf("  [generated in %s]", finding->generated_in);
    putchar('\n');
    free(path);
}

static json_t *to_json(const struct finding *finding)
{
    const struct dead_range *const range = finding->range;

    return json_pack("{so so sI sI so so}", "file", json_text(finding->name), "path",
                     json_text(range->variant->file->path), "first", (json_int_t)range->first,
                     "last", (json_int_t)range->last, "condition", json_text(range->condition),
                     "generated_in", json_text(finding->generated_in));
}

static void print_files(const struct dead_files *files, const struct unit *const *units, bool json,
                        bool for_editor)
{
    size_t printed = 0;

    fputs(json ? "[" : "", stdout);
    for (size_t f = 0; f < files->count; f++) {
        for (size_t i = 0; i < files->items[f].ranges.count; i++) {
            const struct dead_range *const range = &files->items[f].ranges.items[i];
            const struct config *const config = units[range->variant->units[0]]->config;
            const struct finding finding = {
                files->items[f].name, range->variant->file->kept ? config->name : NULL, range};
            if (json)
                json_print_item(stdout, printed++, to_json(&finding));
            else
                print_text(&finding, for_editor);
        }
    }
    fputs(json ? "\n]\n" : "", stdout);
}

int cmd_dead(int argc, char **argv)
{
    static const struct option options[] = {{"quickfix", no_argument, NULL, 'Q'}, {0}};
    struct command_line line = {argc,
                                argv,
                                "",
                                options,
                                .reads = true,
                                .takes_json = true,
                                .takes_what_if = true,
                                .takes_failed = true};
    struct selection selection;
    bool for_editor = false;

    while (command_option(&line) != -1)
        for_editor = true;
    command_expect(&line, 0, 1, "at most a file");
    if (for_editor && line.json)
        diag_fatal("choose one of --quickfix and --json");
    command_select(&line, &selection);
    struct subject subject = {.units = selection.units, .unit_count = selection.unit_count};
    if (line.operands.count == 1)
        subject = subject_find(&selection, line.operands.items[0]);
    const struct dead_files files =
        dead_find(subject.units, subject.unit_count, subject.name, subject.system_file);
    if (!files.is_complete)
        diag_warn("the files that those units read are left out");
    if (!for_editor)
        terminal_open();
    print_files(&files, subject.units, line.json, for_editor);
    return terminal_close(files.is_complete && reading_is_complete(&selection) ? STATUS_FINE
                                                                               : STATUS_FAILED);
}
