#include "base/mem.h"
#include "front/cli/command.h"
#include "front/cli/diagnostics.h"
#include "front/cli/terminal.h"
#include "query/dead.h"
#include "query/project.h"

static const char unread[] = "no unit reads this file";

static void print_text(const struct dead_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct dead_finding *const finding = &findings->items[i];
        terminal_print(COLOUR_MAGENTA, finding->name);
        if (finding->condition)
            printf(finding->last > finding->first ? ":%u-%u" : ":%u", finding->first,
                   finding->last);
        printf(": %s", finding->condition ? finding->condition : unread);
        if (finding->generated_in)
            printf("  [generated in %s]", finding->generated_in);
        putchar('\n');
    }
}

static struct diagnostics diagnostics_of(const struct dead_findings *findings)
{
    static const struct diagnostic_rule rules[] = {
        {"dead-lines", "Lines that no recorded board compiles", "note"},
        {"unread-file", "A source or header that no recorded board reads", "note"}};
    struct diagnostics diagnostics = {.is_complete = findings->is_complete};

    for (size_t i = 0; i < findings->count; i++) {
        const struct dead_finding *const found = &findings->items[i];
        const char *message = unread;
        if (found->condition)
            message = mem_format("dead to line %u: %s", found->last, found->condition);
        if (found->generated_in)
            message = mem_format("%s  [generated in %s]", message, found->generated_in);
        *MEM_APPEND(diagnostics.items, diagnostics.count) =
            (struct diagnostic){&rules[!found->condition],
                                found->path,
                                found->first,
                                found->last,
                                message,
                                found->condition ? found->condition : ""};
    }
    return diagnostics;
}

static void leave_out(struct dead_findings *findings, const struct strvec *globs,
                      const struct config *config)
{
    size_t kept = 0;

    for (size_t i = 0; i < findings->count; i++)
        if (!project_excludes(globs, config, findings->items[i].path))
            findings->items[kept++] = findings->items[i];
    findings->count = kept;
}

static void print_json(const struct selection *selection, const struct dead_findings *findings)
{
    putchar('[');
    for (size_t i = 0; i < findings->count; i++) {
        const struct dead_finding *const finding = &findings->items[i];
        command_print_item(selection, i,
                           json_pack("{so so sI sI so so}", "file", json_text(finding->name),
                                     "path", json_text(finding->path), "first",
                                     (json_int_t)finding->first, "last", (json_int_t)finding->last,
                                     "condition", json_text(finding->condition), "generated_in",
                                     json_text(finding->generated_in)));
    }
    command_end_findings(selection, findings->count);
}

int cmd_dead(int argc, char **argv)
{
    static const struct option options[] = {{"unread", no_argument, NULL, 'u'}, {0}};
    struct command_line line = {argc, argv, .options = options,
                                .takes = TAKES_QUERY | TAKES_WHAT_IF | TAKES_EXCLUDE |
                                         TAKES_PLACES | TAKES_FAILED};
    struct selection selection;
    bool lists_files = false;

    while (command_option(&line) != -1)
        lists_files = true;
    command_expect(&line, 0, !lists_files, "");
    command_select(&line, &selection);
    struct subject subject = {.units = selection.units, .unit_count = selection.unit_count};
    if (line.operands.count == 1)
        subject = command_subject(&selection, line.operands.items[0]);
    struct dead_findings findings = lists_files ? dead_find_unread(&selection)
                                                : dead_find(subject.units, subject.unit_count,
                                                            subject.name, subject.system_file);
    if (!findings.is_complete)
        diag_warn(lists_files ? "those units may read some of these files"
                              : "the files that those units read are left out");
    findings.is_complete &= selection_is_complete(&selection);
    leave_out(&findings, &line.excluded, selection.configs[0]);
    if (line.quickfix || line.sarif) {
        const struct diagnostics diagnostics = diagnostics_of(&findings);
        diagnostics_print(&diagnostics, line.sarif, selection.configs[0]);
    } else {
        terminal_open();
        line.json ? print_json(&selection, &findings) : print_text(&findings);
    }
    return findings.is_complete ? STATUS_FINE : STATUS_FAILED;
}
