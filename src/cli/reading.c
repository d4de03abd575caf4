#include "cli/reading.h"

#include "query/groups.h"

#include <strings.h>

enum view reading_view(const char *name, enum view last)
{
    static const char *const names[] = {"expanded", "active", "full"};

    for (enum view view = VIEW_EXPANDED; view <= last && view <= VIEW_FULL; view++)
        if (strcasecmp(name, names[view]) == 0)
            return view;
    diag_fatal("no view '%s'; choose %s", name,
               last == VIEW_FULL ? "expanded, active or full" : "expanded or active");
}

void reading_select(const struct command_line *line, const char *unit, struct selection *selection)
{
    command_select(line, selection);
    if (unit)
        groups_keep_unit(selection, unit);
}

bool reading_is_complete(const struct selection *selection)
{
    for (size_t i = 0; i < selection->config_count; i++)
        if (selection->configs[i]->problems.count > 0)
            return false;
    return true;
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
