#include "base/mem.h"
#include "cli/diff_report.h"
#include "cli/reading.h"
#include "cli/terminal.h"
#include "query/patch.h"
#include "query/subject.h"

#include <stdlib.h>

struct diff_options {
    const char *since;
    bool stat;
    struct macro_policy policy;
};

static void read_options(struct command_line *line, struct diff_options *options,
                         struct comparison *comparison)
{
    for (int option; (option = command_option(line)) != -1;) {
        reading_policy(option, &options->policy);
        if (option == 'V')
            comparison->view = reading_view(optarg, VIEW_ACTIVE);
        if (option == 'R')
            options->since = optarg;
        comparison->by_tokens |= option == 'T';
        options->stat |= option == 'S';
    }
    reading_check_policy(&options->policy, comparison->view);
    comparison->table.policy = &options->policy;
    command_expect(line, 0, 3, "");
    if (options->since && line->operands.count > 1)
        diag_fatal("--since compares a revision with the tree, so it takes no sides");
    if (line->as_recorded && !options->since && line->operands.count < 2)
        diag_fatal(
            "--as-recorded would compare the record with itself; name two sides, or --since");
}

/* Returns NULL, or a message. */
static char *find_differences(struct diff_report *report, bool finds_untested,
                              const struct patch *patch, const char *out)
{
    compare_run(&report->comparison);
    char *error = changes_find(&report->changes, &report->comparison);
    report->hunks = hunks_of(&report->changes, report->is_patch);
    report->impact = impact_of(&report->comparison, &report->hunks);
    if (!error && finds_untested)
        error = untested_in_branches(&report->untested, &report->comparison);
    if (!error && finds_untested && patch->commit && !report->comparison.table.only)
        error = untested_since(&report->untested, &report->comparison, patch->commit, out);
    report->is_complete = true;
    for (size_t i = 0; i < report->comparison.match_count * 2; i++)
        report->is_complete &=
            report->comparison.matches[i / 2].sides[i % 2].config->problems.count == 0;
    return error;
}

static void warn_if_moved_on(const struct match *match)
{
    const char *const change = sides_moved_on(match);

    if (change)
        diag_warn("these are compared as recorded; the tree has moved on, since %s has changed",
                  change);
}

static void print_text(const struct diff_report *report, bool stat)
{
    /* Two sides are expected to have other flags, and when they agree the output is empty. */
    const bool is_aside = !report->is_patch && !stat && !report->impact.differs;

    if (stat || report->hunks.count > 0)
        terminal_open();
    if (stat)
        diff_print_stat(report);
    diff_print_remarks(report, is_aside ? stderr : stdout);
    if (!stat)
        diff_print_hunks(report);
}

int cmd_diff(int argc, char **argv)
{
    static const struct option known[] = {{"view", required_argument, NULL, 'V'},
                                          {"since", required_argument, NULL, 'R'},
                                          {"tokens", no_argument, NULL, 'T'},
                                          {"stat", no_argument, NULL, 'S'},
                                          READING_POLICY_OPTIONS,
                                          {0}};
    struct command_line line = {
        argc, argv, "", known, .reads = true, .takes_json = true, .takes_failed = true};
    struct diff_options options = {0};
    struct diff_report report = {0};
    struct comparison *const comparison = &report.comparison;
    struct selection selection;
    struct patch patch = {0};
    struct match match;
    char *error;

    read_options(&line, &options, comparison);
    char *const *const operands = line.operands.items;
    struct choice choice = command_choice(&line);
    choice.ignores_build = report.is_patch = line.operands.count < 2;
    command_open(&choice, &selection);
    if (line.operands.count % 2 == 1) {
        const struct subject subject = subject_find(&selection, operands[line.operands.count - 1]);
        comparison->table.only = subject.name;
        comparison->system_file = subject.system_file;
    }
    if (report.is_patch) {
        report.labels[0] = options.since ? options.since : "recorded";
        report.labels[1] = selection.as_recorded ? "recorded" : "now";
        error = patch_open(&patch, &selection, options.since);
    } else {
        report.labels[0] = operands[0];
        report.labels[1] = operands[1];
        if (!(error = sides_named(&match, &selection, operands)) && !selection.as_recorded)
            warn_if_moved_on(&match);
    }
    comparison->matches = report.is_patch ? patch.matches : &match;
    comparison->match_count = report.is_patch ? patch.match_count : 1;
    if (!error)
        error = find_differences(&report, options.stat || line.json, &patch, selection.out);
    patch_close(&patch);
    if (error)
        diag_fatal("%s", error);
    for (size_t i = 0; i < patch.problems.count; i++)
        diag_warn("%s", patch.problems.items[i]);
    if (line.json)
        diff_print_json(&report);
    else
        print_text(&report, options.stat);
    return terminal_close(report.impact.has_unknown                      ? STATUS_CANNOT_START
                          : report.impact.differs || !report.is_complete ? STATUS_FAILED
                                                                         : STATUS_FINE);
}
