#include "base/json.h"
#include "front/cli/macro_table.h"
#include "front/cli/reading.h"
#include "front/cli/terminal.h"

#include <stdlib.h>

static json_t *value_to_json(const struct grid *grid, const struct group *group,
                             const struct macro_value *value, bool names_units)
{
    const struct definition *const definition = value->definition;
    const bool defined = definition && definition->body;
    char *const place = definition ? trace_origin_text(&definition->origin) : NULL;
    json_t *const object =
        json_pack("{so so sb so so so sI}", "config", json_text(group->config->name), "target",
                  json_text(group->target), "defined", defined, "parameters",
                  json_text(defined && *definition->parameters ? definition->parameters : NULL),
                  "value", json_text(defined ? definition->body : NULL), "place", json_text(place),
                  "unit_count", (json_int_t)value->unit_count);

    if (grid->table.has_values)
        json_object_set_new(object, "comes_to", json_text(defined ? definition->value.text : NULL));
    if (names_units) {
        json_t *const units = json_array();
        for (size_t i = 0; i < value->unit_count; i++)
            json_array_append_new(units, json_text(grid->table.units[value->units[i]]->object));
        json_object_set_new(object, "units", units);
    }
    free(place);
    return object;
}

static void print_json(const struct grid *grid)
{
    putchar('[');
    for (size_t i = 0; i < grid->names.count; i++) {
        struct macro_cell *const cells = grid_cells(grid, &grid->groups, grid->names.items[i]);
        json_t *const values = json_array(), *const unknown = json_array();
        for (size_t g = 0; g < grid->groups.count; g++) {
            const struct group *const group = &grid->groups.items[g];
            for (size_t v = 0; v < cells[g].count; v++)
                json_array_append_new(values,
                                      value_to_json(grid, group, &cells[g].values[v], v > 0));
            if (cells[g].unknown > 0)
                json_array_append_new(unknown, json_pack("{so so sI}", "config",
                                                         json_text(group->config->name), "target",
                                                         json_text(group->target), "unit_count",
                                                         (json_int_t)cells[g].unknown));
        }
        json_print_item(stdout, i,
                        json_pack("{so so so}", "name", json_text(grid->names.items[i]), "values",
                                  values, "unknown", unknown));
        grid_free_cells(&grid->groups, cells);
    }
    json_end_items(grid->names.count, "stale");
}

int cmd_macros(int argc, char **argv)
{
    static const struct option options[] = {
        {"values", no_argument, NULL, 'V'}, {"unit", required_argument, NULL, 'N'}, {0}};
    struct command_line line = {argc,
                                argv,
                                "",
                                options,
                                .reads = true,
                                .takes_json = true,
                                .takes_what_if = true,
                                .takes_failed = true};
    struct selection selection;
    struct strvec globs = {0};
    struct grid grid;
    const char *unit = NULL;
    bool with_values = false;

    for (int option; (option = command_option(&line)) != -1;) {
        with_values |= option == 'V';
        unit = option == 'N' ? optarg : unit;
    }
    for (size_t i = 0; i < line.operands.count; i++)
        strvec_split(&globs, line.operands.items[i], ", ");
    reading_select(&line, unit, &selection);
    const bool complete = grid_make(&grid, &selection, &globs, with_values);
    for (size_t i = 0; i < grid.unmatched.count; i++)
        diag_warn("no macro fits '%s'", grid.unmatched.items[i]);
    if (globs.count == 0 && grid.names.count == 0)
        diag_warn("no macro differs; name some to see them, as in: gmpp macros 'CONFIG_*'");
    if (!complete)
        diag_warn("the macros of the units that gave no answer are unknown");
    terminal_open();
    if (line.json)
        print_json(&grid);
    else
        macro_table_print(&grid, terminal_width());
    return terminal_close(complete && reading_is_complete(&selection) ? STATUS_FINE
                                                                      : STATUS_FAILED);
}
