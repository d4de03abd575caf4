#include "base/mem.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "query/table/check.h"
#include "record/names.h"

#include <stdlib.h>

/* In the order of enum promise_kind. */
static const struct option options[] = {{"exactly-one", required_argument, NULL, '0'},
                                        {"defined", required_argument, NULL, '1'},
                                        {"undefined", required_argument, NULL, '2'},
                                        {"same", required_argument, NULL, '3'},
                                        {0}};

static void print_unit(const struct selection *selection, size_t index, bool names_targets)
{
    const struct unit *const unit = selection->units[index];
    struct strvec shown = {0};

    for (size_t i = 0; i < unit->targets.count; i++)
        if (names_is_shown(unit->config, unit->targets.items[i], &(struct strvec){0}))
            strvec_add(&shown, names_of(unit->config, unit->targets.items[i]));
    char *const name = groups_unit_name(unit);
    char *const targets = groups_brief_list(&shown);
    printf("    %s", name);
    if (names_targets && *targets)
        printf(" in %s", targets);
    if (names_targets && selection->config_count > 1)
        printf(", configuration %s", unit->config->name);
    putchar('\n');
    free(name);
    free(targets);
    strvec_free(&shown);
}

static void print_result(const struct selection *selection, const struct promise *promise,
                         const struct check_result *result)
{
    static const char *const verdicts[] = {"ok", "FAILED", "UNKNOWN"};

    printf("%s: --%s %s\n", verdicts[result->verdict], options[promise->kind].name, promise->text);
    for (size_t i = 0; i < result->breaches.count; i++) {
        const struct breach *const breach = &result->breaches.items[i];
        printf("  %s%s%s, in %zu unit%s:\n", breach->group ? breach->group->label : "",
               breach->group ? ": " : "", breach->what, breach->unit_count,
               text_plural(breach->unit_count));
        for (size_t u = 0; u < breach->unit_count; u++)
            print_unit(selection, breach->units[u], !breach->group);
    }
}

static json_t *breach_to_json(const struct selection *selection, const struct breach *breach)
{
    json_t *const units = json_array();

    for (size_t u = 0; u < breach->unit_count; u++) {
        const struct unit *const unit = selection->units[breach->units[u]];
        json_array_append_new(
            units, json_pack("{so so so}", "config", json_text(unit->config->name), "source",
                             json_text(unit->source), "object", json_text(unit->object)));
    }
    return json_pack("{so so so}", "what", json_text(breach->what), "target",
                     json_text(breach->group ? breach->group->target : NULL), "units", units);
}

static json_t *result_to_json(const struct selection *selection, const struct promise *promise,
                              const struct check_result *result)
{
    static const char *const verdicts[] = {"ok", "failed", "unknown"};
    json_t *const breaches = json_array();

    for (size_t i = 0; i < result->breaches.count; i++)
        json_array_append_new(breaches, breach_to_json(selection, &result->breaches.items[i]));
    return json_pack("{ss so ss so}", "promise", options[promise->kind].name, "argument",
                     json_text(promise->text), "verdict", verdicts[result->verdict], "breaches",
                     breaches);
}

static void read_promise(struct promise *promise, enum promise_kind kind, const char *text)
{
    if (!check_parse(promise, kind, text))
        diag_fatal("--%s takes %s, not '%s'", options[kind].name,
                   kind == PROMISE_DEFINED ? "NAME or NAME=VALUE" : "macros' names or patterns",
                   text);
}

int cmd_check(int argc, char **argv)
{
    struct command_line line = {argc, argv, .options = options,
                                .takes = TAKES_QUERY | TAKES_UNIT | TAKES_FAILED};
    struct selection selection;
    struct promise *promises = NULL;
    size_t count = 0;
    bool fine = true;

    for (int option; (option = command_option(&line)) != -1;)
        read_promise(MEM_APPEND(promises, count), (enum promise_kind)(option - '0'), optarg);
    command_expect(&line, 0, 0, "no operand");
    if (count == 0)
        diag_fatal("nothing to check; give --exactly-one, --defined, --undefined or --same");
    command_select(&line, &selection);
    command_warn_of_caveats(&selection);
    if (!line.unit)
        groups_keep_kind(&selection, UNIT_SOURCE);
    const struct groups groups = groups_of(&selection);
    struct check_result *const results = check_all(&selection, &groups, promises, count);
    fputs(line.json ? "[" : "", stdout);
    for (size_t i = 0; i < count; i++) {
        if (line.json)
            command_print_item(&selection, i,
                               result_to_json(&selection, &promises[i], &results[i]));
        else
            print_result(&selection, &promises[i], &results[i]);
        if (results[i].verdict == CHECK_OK && results[i].breaches.vacuous &&
            promises[i].kind == PROMISE_SAME)
            diag_warn("no unit has a macro that fits '%s'", promises[i].text);
        fine &= results[i].verdict == CHECK_OK;
    }
    fputs(line.json ? "\n]\n" : "", stdout);
    free(results);
    free(promises);
    return fine ? STATUS_FINE : STATUS_FAILED;
}
