#include "base/diag.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/command.h"
#include "report/report.h"

#include <stdio.h>

int cmd_report(int argc, char **argv)
{
    struct command_line line = {argc, argv, "", NULL, .reads = true};
    struct selection selection;

    while (command_option(&line) != -1)
        continue;
    command_expect(&line, 0, 0, "nothing");
    command_select(&line, &selection);
    const char *const folder = path_for_user(path_join(selection.out, "report"));
    const struct report_result result = report_write(&selection, folder);
    if (result.stale_files > 0)
        diag_warn("the report marks %zu file%s as stale", result.stale_files,
                  text_plural(result.stale_files));
    diag_warn("reported on %zu file%s of %zu target%s, for a browser to open", result.files,
              text_plural(result.files), result.targets, text_plural(result.targets));
    printf("%s/index.html\n", folder);
    return result.complete ? STATUS_FINE : STATUS_FAILED;
}
