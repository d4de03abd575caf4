#include "base/mem.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "front/cli/diagnostics.h"
#include "front/cli/diff_markdown.h"
#include "front/cli/diff_print.h"
#include "front/cli/terminal.h"
#include "run/sandbox/revision.h"

#include <stdio.h>

/* Returns the changed lines that nothing compiles, at their places in the tree now. */
static struct diagnostics untested_diagnostics(const struct difference *difference)
{
    static const struct diagnostic_rule rule = {
        "untested-change", "A change that no recorded board compiles", "warning"};
    struct diagnostics found = {.is_complete = difference->is_complete};

    for (size_t i = 0; i < difference->untested.count; i++) {
        const struct stretch *const stretch = &difference->untested.items[i];
        const char *const reason = untested_reason(stretch);
        *MEM_APPEND(found.items, found.count) =
            (struct diagnostic){&rule,
                                stretch->path,
                                stretch->now,
                                stretch->was_removed ? stretch->now : stretch->last,
                                mem_format("changed, and compiled by no board: %s", reason),
                                reason};
    }
    return found;
}

/* Fatal if the options and the operands do not go together. */
static void check_line(const struct command_line *line, bool as_markdown, enum view view)
{
    if (as_markdown && (line->json || line->quickfix || line->sarif))
        diag_fatal("choose one of --json, --markdown, --quickfix and --sarif");
    if (as_markdown && line->operands.count > 1)
        diag_fatal("--markdown sums up a patch, so it takes no sides");
    command_check_policy(line, view);
    command_expect(line, 0, 3, "");
    if (line->since && line->operands.count > 1)
        diag_fatal("--since compares a revision with the tree, so it takes no sides");
    if (line->choice.as_recorded && !line->since && line->operands.count < 2)
        diag_fatal(
            "--as-recorded would compare the record with itself; name two sides, or --since");
}

static bool is_revision(const struct selection *selection, const char *name)
{
    const char *why;
    const char *const top = revision_top(selection->configs[0]);

    return top && revision_resolve(top, name, &why);
}

/* The file is the last operand. */
static void choose_file(struct comparison *comparison, const struct selection *selection,
                        const struct strvec *operands, const char *since)
{
    const bool may_be_side = operands->count == 1 && !since;
    struct subject subject;
    const char *const error =
        subject_find(&subject, selection, operands->items[operands->count - 1]);

    if (error && may_be_side && is_revision(selection, operands->items[0]))
        diag_fatal("to compare with a git revision, write --since %s",
                   text_quoted(operands->items[0]));
    if (error)
        diag_fatal("%s%s", error,
                   may_be_side ? ". To compare targets or configurations, name two" : "");
    comparison->table.only = subject.name;
    comparison->system_file = subject.system_file;
}

static void print_text(const struct difference *difference, const struct command_line *line,
                       bool stat)
{
    /* Two sides are expected to have other flags, and when they agree the output is empty. */
    const bool is_aside = !difference->comparison.is_patch && !stat && !difference->impact.differs;

    if (stat || difference->hunks.count > 0)
        terminal_open();
    if (stat)
        diff_print_stat(difference,
                        !difference->comparison.is_patch ||
                            line->choice.configs.count + line->choice.targets.count > 0);
    diff_print_remarks(difference, is_aside ? stderr : stdout);
    if (!stat)
        diff_print_hunks(difference);
}

static bool has_two_sides(const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->match_count; i++)
        if (!comparison->matches[i].lacks[0] && !comparison->matches[i].lacks[1])
            return true;
    return false;
}

int cmd_diff(int argc, char **argv)
{
    static const struct option options[] = {{"view", required_argument, NULL, 'V'},
                                            {"tokens", no_argument, NULL, 'T'},
                                            {"stat", no_argument, NULL, 'S'},
                                            {"markdown", no_argument, NULL, 'M'},
                                            {0}};
    struct command_line line = {argc, argv, .options = options,
                                .takes = TAKES_QUERY | TAKES_SINCE | TAKES_POLICY | TAKES_EXCLUDE |
                                         TAKES_PLACES | TAKES_FAILED};
    struct difference difference = {.comparison.table.policy = &line.policy};
    struct selection selection;
    bool as_stat = false, as_markdown = false;

    for (int option; (option = command_option(&line)) != -1;) {
        if (option == 'V')
            difference.comparison.view = command_view(optarg, VIEW_ACTIVE);
        difference.comparison.by_tokens |= option == 'T';
        as_stat |= option == 'S';
        as_markdown |= option == 'M';
    }
    check_line(&line, as_markdown, difference.comparison.view);
    difference.finds_untested = as_stat || as_markdown || line.json || line.quickfix || line.sarif;
    difference.comparison.excluded = line.excluded;
    const struct strvec *const operands = &line.operands;
    const bool is_patch = operands->count < 2;
    line.choice.ignores_build = is_patch;
    command_select(&line, &selection);
    if (operands->count % 2 == 1)
        choose_file(&difference.comparison, &selection, operands, line.since);
    command_check(is_patch ? difference_of_patch(&difference, &selection, line.since)
                           : difference_of_sides(&difference, &selection, operands->items));
    command_warn(&difference.warnings);
    if (line.json) {
        command_print_json(&selection, difference_to_json(&difference));
    } else if (as_markdown) {
        diff_print_markdown(difference_to_json(&difference));
    } else if (line.quickfix || line.sarif) {
        const struct diagnostics found = untested_diagnostics(&difference);
        diagnostics_print(&found, line.sarif, selection.configs[0]);
    } else {
        print_text(&difference, &line, as_stat);
    }
    if (difference.impact.has_unknown || !has_two_sides(&difference.comparison))
        return STATUS_CANNOT_START;
    return difference.impact.differs || !difference.is_complete ? STATUS_FAILED : STATUS_FINE;
}
