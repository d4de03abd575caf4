#include "base/mem.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "query/compare/cover.h"
#include "query/groups.h"

#include <stdio.h>

static void drop_same(struct verdicts *verdicts)
{
    size_t kept = 0;

    for (size_t i = 0; i < verdicts->count; i++)
        if (verdicts->items[i].outlook != OUTLOOK_SAME)
            verdicts->items[kept++] = verdicts->items[i];
    verdicts->count = kept;
}

/* Each reason becomes what that board adds. */
static void keep_cover(struct verdicts *verdicts)
{
    const size_t affected = verdicts->count;

    if (!cover_reduce(verdicts))
        diag_warn("these %zu of %zu boards have every change, but a smaller set may too: the "
                  "search gave up",
                  verdicts->count, affected);
    for (size_t i = 0; i < verdicts->count; i++) {
        struct verdict *const verdict = &verdicts->items[i];
        struct strvec texts = {0};
        struct map seen = {0};
        for (size_t c = 0; c < verdict->changes.count; c++)
            if (map_add(&seen, verdicts->changes.items[verdict->changes.items[c]]))
                strvec_add(&texts, verdicts->changes.items[verdict->changes.items[c]]);
        map_free(&seen);
        if (texts.count > 0 && verdict->outlook == OUTLOOK_CHANGED)
            verdict->reason = mem_format("adds %s", groups_brief_list(&texts));
        strvec_free(&texts);
    }
}

static void print_reasons(const struct verdicts *verdicts)
{
    for (size_t i = 0; i < verdicts->count; i++) {
        const struct verdict *const verdict = &verdicts->items[i];
        const bool is_plain = verdict->outlook == OUTLOOK_CHANGED;
        fprintf(stderr, "%s: %s%s%s\n", verdict->config->name,
                is_plain ? "" : impact_outlook_name(verdict->outlook), is_plain ? "" : ": ",
                verdict->reason);
    }
}

static void print_json(const struct selection *selection, const struct verdicts *verdicts)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < verdicts->count; i++)
        json_array_append_new(list, verdict_to_json(&verdicts->items[i]));
    command_print_json(selection, list);
}

int cmd_affected(int argc, char **argv)
{
    static const struct option options[] = {{"cover", no_argument, NULL, 'C'}, {0}};
    struct command_line line = {argc, argv, .options = options,
                                .takes = TAKES_QUERY | TAKES_SINCE | TAKES_EXCLUDE | TAKES_FAILED};
    struct difference difference = {.comparison = {.by_tokens = true, .heeds_lines = true}};
    struct selection selection;
    bool covers = false;

    while (command_option(&line) != -1)
        covers = true;
    if (line.operands.count > 0)
        diag_fatal("affected takes only options; for a revision, write --since %s",
                   text_quoted(*line.operands.items));
    if (line.choice.as_recorded && !line.since)
        diag_fatal("--as-recorded would compare the record with itself; add --since");
    line.choice.ignores_build = true;
    command_select(&line, &selection);
    difference.comparison.excluded = line.excluded;
    difference.comparison.stops_early = !covers;
    command_check(difference_of_patch(&difference, &selection, line.since));
    command_warn(&difference.warnings);
    struct verdicts verdicts = verdict_all(&difference);
    drop_same(&verdicts);
    if (covers)
        keep_cover(&verdicts);
    print_reasons(&verdicts);
    if (line.json)
        print_json(&selection, &verdicts);
    for (size_t i = 0; i < verdicts.count && !line.json; i++)
        puts(verdicts.items[i].config->name);
    return STATUS_FINE;
}
