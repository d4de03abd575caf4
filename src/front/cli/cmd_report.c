#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "front/report/report.h"
#include "query/compare/difference.h"
#include "record/privacy.h"

#include <stdio.h>

static void add_narrowing(struct strvec *words, const char *option, const struct strvec *values)
{
    for (size_t i = 0; i < values->count; i++)
        strvec_adopt(words, mem_format("%s %s", option, text_quoted(values->items[i])));
}

/* Gives the report what `gmpp affected --since` finds, and tells whether all was compared. */
static bool add_patch(struct report *report, const struct command_line *line)
{
    struct difference difference = {.comparison = {.by_tokens = true, .heeds_lines = true},
                                    .finds_untested = true};
    struct choice choice = line->choice;
    struct selection selection;

    choice.takes_failed = choice.ignores_build = true;
    command_check(selection_load(&selection, &choice));
    command_check(difference_of_patch(&difference, &selection, line->since));
    command_warn(&difference.warnings);
    report->patch = difference_to_json(&difference);
    return difference.is_complete;
}

static void print_result(const struct report *report, const char *page, bool as_json)
{
    if (report->stale_files > 0)
        diag_warn("the report marks %zu file%s as stale", report->stale_files,
                  text_plural(report->stale_files));
    diag_warn("reported on %zu file%s of %zu target%s, for a browser to open", report->files,
              text_plural(report->files), report->targets, text_plural(report->targets));
    if (as_json)
        command_print_json(report->selection,
                           json_pack("{so sI sI sI sb}", "page", json_text(page), "file_count",
                                     (json_int_t)report->files, "target_count",
                                     (json_int_t)report->targets, "stale_file_count",
                                     (json_int_t)report->stale_files, "complete",
                                     report->complete));
    else
        puts(page);
}

int cmd_report(int argc, char **argv)
{
    struct command_line line = {argc, argv, .takes = TAKES_QUERY | TAKES_SINCE};
    struct selection selection;
    struct report report = {.selection = &selection};

    command_option(&line);
    command_expect(&line, 0, 0, "nothing");
    command_select(&line, &selection);
    add_narrowing(&report.narrowing, "--config", &line.choice.configs);
    add_narrowing(&report.narrowing, "--target", &line.choice.targets);
    const bool is_compared = !line.since || add_patch(&report, &line);
    const char *const folder = path_for_user(path_join(selection.out, "report"));
    for (size_t i = 0; i < selection.config_count; i++)
        privacy_adopt(selection.configs[i], selection.out, selection.out);
    if (!privacy_hide(selection.out, folder))
        diag_fatal("cannot write to %s:", folder);
    command_check(report_write(&report, folder));
    report.complete &= is_compared;
    print_result(&report, path_join(folder, "index.html"), line.json);
    return report.complete ? STATUS_FINE : STATUS_FAILED;
}
