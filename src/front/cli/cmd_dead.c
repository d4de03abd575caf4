#include "base/json.h"
#include "base/path.h"
#include "front/cli/reading.h"
#include "front/cli/terminal.h"
#include "query/dead.h"
#include "query/subject.h"

#include <stdlib.h>

static void print_text(const struct dead_finding *finding, bool for_editor)
{
    char *const path = for_editor ? path_for_user(finding->path) : NULL;

    terminal_print(COLOUR_MAGENTA, for_editor ? path : finding->name);
    printf(":%u", finding->first);
    if (for_editor)
        printf(": dead to line %u", finding->last);
    else if (finding->last > finding->first)
        printf("-%u", finding->last);
    printf(": %s", finding->condition);
    if (finding->generated_in)
        printf("  [generated in %s]", finding->generated_in);
    putchar('\n');
    free(path);
}

static void print_json(const struct dead_findings *findings)
{
    putchar('[');
    for (size_t i = 0; i < findings->count; i++) {
        const struct dead_finding *const finding = &findings->items[i];
        json_print_item(stdout, i,
                        json_pack("{so so sI sI so so}", "file", json_text(finding->name), "path",
                                  json_text(finding->path), "first", (json_int_t)finding->first,
                                  "last", (json_int_t)finding->last, "condition",
                                  json_text(finding->condition), "generated_in",
                                  json_text(finding->generated_in)));
    }
    puts("\n]");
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
        subject = reading_subject(&selection, line.operands.items[0]);
    const struct dead_findings findings =
        dead_find(subject.units, subject.unit_count, subject.name, subject.system_file);
    if (!findings.is_complete)
        diag_warn("the files that those units read are left out");
    if (!for_editor)
        terminal_open();
    if (line.json)
        print_json(&findings);
    for (size_t i = 0; i < findings.count && !line.json; i++)
        print_text(&findings.items[i], for_editor);
    return terminal_close(findings.is_complete && reading_is_complete(&selection) ? STATUS_FINE
                                                                                  : STATUS_FAILED);
}
