#include "base/json.h"
#include "base/mem.h"
#include "base/text.h"
#include "front/cli/diagnostics.h"
#include "front/cli/reading.h"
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

static void print_json(const struct lint_findings *findings)
{
    putchar('[');
    for (size_t i = 0; i < findings->count; i++) {
        const struct lint_finding *const finding = &findings->items[i];
        json_print_item(
            stdout, i,
            json_pack("{ss so so sI so so so}", "kind", diagnostics_of_lint[finding->kind].name,
                      "file", json_text(finding->file), "path", json_text(finding->path), "line",
                      (json_int_t)finding->line, "name", json_text(finding->name), "likely",
                      json_text(finding->likely), "message", json_text(finding->message)));
    }
    json_end_items(findings->count, "stale");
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
    if (line->sarif)
        diagnostics_print_sarif(&diagnostics, config);
    else
        diagnostics_print_quickfix(&diagnostics);
}

int cmd_lint(int argc, char **argv)
{
    static const struct option options[] = {{"since", required_argument, NULL, 's'}, {0}};
    struct command_line line = {argc,
                                argv,
                                "",
                                options,
                                .reads = true,
                                .takes_json = true,
                                .takes_exclude = true,
                                .takes_places = true,
                                .takes_failed = true};
    struct selection selection;
    const char *since = NULL;

    while (command_option(&line) != -1)
        since = optarg;
    command_expect(&line, 0, 1, "");
    command_select(&line, &selection);
    if (selection.configs[0]->as_recorded)
        diag_fatal(
            "lint searches the tree as it is now, so it cannot answer from the record alone");
    const char *const only =
        line.operands.count > 0 ? reading_subject(&selection, line.operands.items[0]).name : NULL;
    struct lint_findings findings = lint_find(&selection);
    const char *const error = since ? lint_keep_new(&findings, &selection, since) : NULL;
    size_t kept = 0;
    if (error)
        diag_fatal("%s", error);
    for (size_t i = 0; i < findings.count; i++)
        if ((!only || text_is(only, findings.items[i].file)) &&
            !project_excludes(&line.excluded, selection.configs[0], findings.items[i].path))
            findings.items[kept++] = findings.items[i];
    findings.count = kept;
    findings.is_complete &= selection_is_complete(&selection);
    if (line.json)
        print_json(&findings);
    else
        print_places(&findings, &line, selection.configs[0]);
    return findings.is_complete && findings.count == 0 ? STATUS_FINE : STATUS_FAILED;
}
