#include "front/cli/reading.h"

#include "base/text.h"
#include "query/groups.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

void reading_policy(int option, struct macro_policy *policy)
{
    if (option == READING_KEEP || option == READING_ONLY) {
        if (!optarg[strspn(optarg, ", ")])
            diag_fatal("--keep and --only take a macro's name or a glob, such as 'GPIO_*'");
        strvec_split(option == READING_KEEP ? &policy->keep : &policy->only, optarg, ", ");
    } else if (option == READING_DEPTH) {
        if (!*optarg || optarg[strspn(optarg, "0123456789")] || strlen(optarg) > 9)
            diag_fatal("--depth takes a number of levels, not '%s'", optarg);
        policy->has_depth = true;
        policy->depth = (unsigned)strtoul(optarg, NULL, 10);
    }
}

void reading_check_policy(const struct macro_policy *policy, enum view view)
{
    if (macro_is_partial(policy) && view != VIEW_EXPANDED)
        diag_fatal("--keep, --only and --depth go with the expanded view only");
}

const char *reading_view_name(enum view view)
{
    return view == VIEW_EXPANDED ? "expanded" : view == VIEW_ACTIVE ? "active" : "full";
}

enum view reading_view(const char *name, enum view last)
{
    for (enum view view = VIEW_EXPANDED; view <= last && view <= VIEW_FULL; view++)
        if (strcasecmp(name, reading_view_name(view)) == 0)
            return view;
    diag_fatal("no view '%s'; choose %s", name,
               last == VIEW_FULL ? "expanded, active or full" : "expanded or active");
}

uint32_t reading_cut_line(char *place)
{
    unsigned long line = 0;

    if (text_ends(place, ":"))
        place[strlen(place) - 1] = '\0';
    if (!text_cut_line(place, &line))
        diag_fatal("'%s' names no line; write FILE:LINE, as in main.c:42", place);
    return line > 0 && line < UINT32_MAX ? (uint32_t)line : UINT32_MAX;
}

void reading_expect_line(const struct asked_line *asked, const char *name, const char *place)
{
    if (!asked->text)
        diag_fatal("no line %s; the nearest: %s:1 to %s:%u", place, name, name, asked->most_lines);
}

void reading_select(const struct command_line *line, const char *unit, struct selection *selection)
{
    command_select(line, selection);
    const char *const error = unit ? groups_keep_unit(selection, unit) : NULL;
    if (error)
        diag_fatal("%s", error);
}

struct subject reading_subject(const struct selection *selection, const char *wanted)
{
    struct subject subject;
    const char *const error = subject_find(&subject, selection, wanted);

    if (error)
        diag_fatal("%s", error);
    return subject;
}

void reading_warn_of_caveats(const struct selection *selection)
{
    for (size_t i = 0; i < selection->config_count; i++)
        for (size_t c = 0; c < selection->configs[i]->caveats.count; c++)
            diag_warn("configuration '%s': %s", selection->configs[i]->name,
                      selection->configs[i]->caveats.items[c]);
}

bool reading_is_complete(const struct selection *selection)
{
    return selection_is_complete(selection);
}

char *reading_unit_list(const struct unit *const *units, const size_t *indices, size_t count)
{
    struct strvec names = {0};

    for (size_t i = 0; i < count; i++)
        strvec_adopt(&names, groups_unit_name(units[indices[i]]));
    char *const list = groups_brief_list(&names);
    strvec_free(&names);
    return list;
}
