#include "base/mem.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "front/cli/diagnostics.h"
#include "query/lint/lint.h"
#include "query/project.h"

const struct diagnostic_rule diagnostics_of_lint[LINT_KINDS] = {
    [LINT_MISSPELT] = {"misspelt-switch", "A switch that nothing can define, but for its spelling",
                       "warning"},
    [LINT_EARLY] = {"tested-too-early", "A switch that is tested before the header that defines it",
                    "warning"},
    [LINT_ZERO] = {"ifdef-of-zero", "#ifdef on a switch that is set to 0 to turn it off",
                   "warning"},
    [LINT_UNUSED_FLAG] = {"misspelt-flag", "A -D that nothing uses, but for its spelling",
                          "warning"}};

static void print_json(const struct selection *selection, const struct lint_findings *findings)
{
    putchar('[');
    for (size_t i = 0; i < findings->count; i++) {
        const struct lint_finding *const finding = &findings->items[i];
        command_print_item(
            selection, i,
            json_pack("{ss so so sI so so so}", "kind", diagnostics_of_lint[finding->kind].name,
                      "file", json_text(finding->file), "path", json_text(finding->path), "line",
                      (json_int_t)finding->line, "name", json_text(finding->name), "likely",
                      json_text(finding->likely), "message", json_text(finding->message)));
    }
    command_end_findings(selection, findings->count);
}

static void print_places(const struct lint_findings *findings, const struct command_line *line,
                         const struct config *config)
{
    struct diagnostics diagnostics = {.is_complete = findings->is_complete};

    for (size_t i = 0; i < findings->count; i++) {
        const struct lint_finding *const finding = &findings->items[i];
        const struct diagnostic_rule *const rule = &diagnostics_of_lint[finding->kind];
        *MEM_APPEND(diagnostics.items, diagnostics.count) = (struct diagnostic){
            rule,
            finding->path,
            finding->line,
            finding->line,
            line->sarif ? finding->message
                        : mem_format("warning: %s [%s]", finding->message, rule->name),
            finding->name};
    }
    diagnostics_print(&diagnostics, line->sarif, config);
}

int cmd_lint(int argc, char **argv)
{
    struct command_line line = {argc, argv,
                                .takes = TAKES_QUERY | TAKES_SINCE | TAKES_EXCLUDE | TAKES_PLACES |
                                         TAKES_FAILED};
    struct selection selection;
    size_t kept = 0;

    command_option(&line);
    command_expect(&line, 0, 1, "");
    command_select(&line, &selection);
    if (selection.configs[0]->as_recorded)
        diag_fatal(
            "lint searches the tree as it is now, so it cannot answer from the record alone");
    const char *const only =
        line.operands.count > 0 ? command_subject(&selection, line.operands.items[0]).name : NULL;
    struct lint_findings findings = lint_find(&selection);
    if (line.since)
        command_check(lint_keep_new(&findings, &selection, line.since));
    for (size_t i = 0; i < findings.count; i++)
        if ((!only || text_is(only, findings.items[i].file)) &&
            !project_excludes(&line.excluded, selection.configs[0], findings.items[i].path))
            findings.items[kept++] = findings.items[i];
    findings.count = kept;
    findings.is_complete &= selection_is_complete(&selection);
    if (line.json)
        print_json(&selection, &findings);
    else
        print_places(&findings, &line, selection.configs[0]);
    return findings.is_complete && findings.count == 0 ? STATUS_FINE : STATUS_FAILED;
}
