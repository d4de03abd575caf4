#include "base/mem.h"
#include "base/text.h"
#include "cli/reading.h"
#include "query/check.h"
#include "trace/survey.h"

#include <stdio.h>
#include <stdlib.h>

/* The first four are in the order of enum promise_kind. */
static const struct option options[] = {
    {"exactly-one", required_argument, NULL, '0'}, {"defined", required_argument, NULL, '1'},
    {"undefined", required_argument, NULL, '2'},   {"same", required_argument, NULL, '3'},
    {"unit", required_argument, NULL, 'U'},        {0}};

struct asked {
    struct promise promise;
    const char *text;
};

static void print_unit(const struct selection *selection, size_t index, bool names_targets)
{
    const struct unit *const unit = selection->units[index];
    char *const name = groups_unit_name(unit);
    char *const targets = groups_brief_list(&unit->targets);

    printf("    %s", name);
    if (names_targets && *targets)
        printf(" in %s", targets);
    if (names_targets && selection->config_count > 1)
        printf(", configuration %s", unit->config->name);
    putchar('\n');
    free(name);
    free(targets);
}

/* Prints the verdict on a promise, and tells whether it holds. */
static bool judge(const struct asked *asked, const struct selection *selection,
                  const struct macro_table *table, const struct groups *groups, bool complete)
{
    const struct breaches breaches = check_promise(&asked->promise, table, groups);

    printf("%s: --%s %s\n",
           breaches.count > 0 ? "FAILED"
           : complete         ? "ok"
                              : "UNKNOWN",
           options[asked->promise.kind].name, asked->text);
    for (size_t i = 0; i < breaches.count; i++) {
        const struct breach *const breach = &breaches.items[i];
        printf("  %s%s%s, in %zu unit%s:\n", breach->group ? breach->group->label : "",
               breach->group ? ": " : "", breach->what, breach->unit_count,
               text_plural(breach->unit_count));
        for (size_t u = 0; u < breach->unit_count; u++)
            print_unit(selection, breach->units[u], !breach->group);
    }
    if (breaches.vacuous && complete && asked->promise.kind == PROMISE_SAME)
        diag_warn("no unit has a macro that fits '%s'", asked->text);
    return breaches.count == 0;
}

int cmd_check(int argc, char **argv)
{
    struct command_line line = {argc, argv, "", options, .reads = true};
    struct selection selection;
    struct macro_table table;
    struct strvec globs = {0};
    struct asked *promises = NULL;
    const char *unit = NULL;
    size_t count = 0;

    for (int option; (option = command_option(&line)) != -1;) {
        if (option == 'U') {
            unit = optarg;
            continue;
        }
        struct asked *const asked = MEM_APPEND(promises, count);
        asked->text = optarg;
        if (!check_parse(&asked->promise, (enum promise_kind)(option - '0'), optarg))
            diag_fatal("--%s takes %s, not '%s'", options[option - '0'].name,
                       option - '0' == PROMISE_DEFINED ? "NAME or NAME=VALUE"
                                                       : "macros' names or patterns",
                       optarg);
        strvec_add_all(&globs, asked->promise.globs.items);
    }
    command_expect(&line, 0, 0, "no operand");
    if (count == 0)
        diag_fatal("nothing to check; give --exactly-one, --defined, --undefined or --same");
    reading_select(&line, unit, &selection);
    const struct groups groups = groups_of(&selection);
    macros_open(&table, selection.units, selection.unit_count, &globs);
    bool complete = survey_run(
        &(struct survey){selection.units, selection.unit_count, NULL, macros_add, &table});
    /* A gate must not pass on the units that happen to be there. */
    complete &= reading_is_complete(&selection) && !selection.is_outdated;
    bool fine = complete;
    for (size_t i = 0; i < count; i++)
        fine &= judge(&promises[i], &selection, &table, &groups, complete);
    free(promises);
    return fine ? STATUS_FINE : STATUS_FAILED;
}
