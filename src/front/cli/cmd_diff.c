#include "base/json.h"
#include "base/text.h"
#include "front/cli/diff_markdown.h"
#include "front/cli/diff_text.h"
#include "front/cli/reading.h"
#include "front/cli/terminal.h"
#include "query/subject.h"
#include "run/sandbox/revision.h"

#include <stdlib.h>

struct diff_options {
    const char *since;
    bool stat, markdown;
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
        options->markdown |= option == 'M';
    }
    if (options->markdown && (line->json || line->quickfix || line->sarif))
        diag_fatal("choose one of --json, --markdown, --quickfix and --sarif");
    if (options->markdown && line->operands.count > 1)
        diag_fatal("--markdown sums up a patch, so it takes no sides");
    reading_check_policy(&options->policy, comparison->view);
    comparison->table.policy = &options->policy;
    command_expect(line, 0, 3, "");
    if (options->since && line->operands.count > 1)
        diag_fatal("--since compares a revision with the tree, so it takes no sides");
    if (line->as_recorded && !options->since && line->operands.count < 2)
        diag_fatal(
            "--as-recorded would compare the record with itself; name two sides, or --since");
}

static bool is_revision(const struct selection *selection, const char *name)
{
    const char *why;
    const char *const top = revision_top(selection->configs[0]);
    char *const commit = top ? revision_resolve(top, name, &why) : NULL;
    const bool is = commit != NULL;

    free(commit);
    return is;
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
    const bool is_aside = !difference->is_patch && !stat && !difference->impact.differs;

    if (stat || difference->hunks.count > 0)
        terminal_open();
    if (stat)
        diff_print_stat(difference,
                        !difference->is_patch || line->configs.count + line->targets.count > 0);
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
    static const struct option known[] = {{"view", required_argument, NULL, 'V'},
                                          {"since", required_argument, NULL, 'R'},
                                          {"tokens", no_argument, NULL, 'T'},
                                          {"stat", no_argument, NULL, 'S'},
                                          {"markdown", no_argument, NULL, 'M'},
                                          READING_POLICY_OPTIONS,
                                          {0}};
    struct command_line line = {argc,
                                argv,
                                "",
                                known,
                                .reads = true,
                                .takes_json = true,
                                .takes_failed = true,
                                .takes_exclude = true,
                                .takes_places = true};
    struct diff_options options = {0};
    struct difference difference = {0};
    struct selection selection;

    read_options(&line, &options, &difference.comparison);
    difference.finds_untested =
        options.stat || options.markdown || line.json || line.quickfix || line.sarif;
    difference.excluded = line.excluded;
    const struct strvec *const operands = &line.operands;
    const bool is_patch = operands->count < 2;
    struct choice choice = command_choice(&line);
    choice.ignores_build = is_patch;
    command_open(&choice, &selection);
    if (operands->count % 2 == 1)
        choose_file(&difference.comparison, &selection, operands, options.since);
    const char *const error = is_patch
                                  ? difference_of_patch(&difference, &selection, options.since)
                                  : difference_of_sides(&difference, &selection, operands->items);
    if (error)
        diag_fatal("%s", error);
    for (size_t i = 0; i < difference.warnings.count; i++)
        diag_warn("%s", difference.warnings.items[i]);
    if (line.json) {
        json_print(stdout, difference_to_json(&difference));
        putchar('\n');
    } else if (options.markdown) {
        diff_print_markdown(difference_to_json(&difference));
    } else if (line.quickfix || line.sarif) {
        const struct diagnostics found = diff_diagnostics(&difference);
        line.sarif ? diagnostics_print_sarif(&found, selection.configs[0])
                   : diagnostics_print_quickfix(&found);
    } else {
        print_text(&difference, &line, options.stat);
    }
    if (difference.impact.has_unknown || !has_two_sides(&difference.comparison))
        return terminal_close(STATUS_CANNOT_START);
    return terminal_close(difference.impact.differs || !difference.is_complete ? STATUS_FAILED
                                                                               : STATUS_FINE);
}
