#include "base/mem.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "front/cli/terminal.h"
#include "query/table/grid.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_TARGETS = 12,
    WIDEST_VALUE = 32,
    WIDEST_LISTED = 64,
    MOST_VALUES_IN_CELL = 3,
    GAP = 2,
    INDENT = 4
};

static const char places_heading[] = "DEFINED AT";

/* Appends a text, cut with dots to a width. */
static void add_cut(struct buf *out, const char *text, size_t widest)
{
    const size_t room = widest > 3 ? widest - 3 : 0;
    const size_t length = strlen(text) > widest ? text_character_start(text, room) : strlen(text);

    buf_format(out, "%.*s%s", (int)length, text, text[length] ? "..." : "");
}

static void add_value(struct buf *text, const struct definition *definition, size_t widest)
{
    char *const value = macros_value_text(definition);

    buf_add_text(text, text->length > 0 ? " | " : "");
    add_cut(text, value, widest);
    free(value);
}

/* Where units disagree, each value has its share of them, and in the rest it is undefined. A unit
 * that gave no answer is in no share. */
static char *cell_text(const struct macro_cell *cell, size_t widest)
{
    struct buf text = {0};
    size_t units = 0, values = 0;

    if (cell->count == 0 ||
        (cell->count == 1 && cell->unknown > 0 && !macros_is_defined(cell->values[0].definition)))
        return mem_strdup("(unknown)");
    if (cell->count == 1)
        add_value(&text, cell->values[0].definition, widest);
    for (size_t i = 0; i < cell->count; i++)
        units += cell->values[i].unit_count;
    for (size_t i = 0; cell->count > 1 && i < cell->count; i++) {
        if (!macros_is_defined(cell->values[i].definition) || ++values > MOST_VALUES_IN_CELL)
            continue;
        add_value(&text, cell->values[i].definition, widest);
        buf_format(&text, " [%zu/%zu]", cell->values[i].unit_count, units);
    }
    if (values > MOST_VALUES_IN_CELL)
        buf_format(&text, " | %zu more", values - MOST_VALUES_IN_CELL);
    if (cell->unknown > 0)
        buf_format(&text, " [%zu unknown]", cell->unknown);
    return buf_take(&text);
}

static char *places_text(const struct grid *grid, const char *name)
{
    const struct macro_row *const row = map_get(&grid->table.rows, name);
    struct strvec places = {0};

    for (size_t i = 0; row && i < row->count; i++) {
        char *const place = trace_origin_text(&row->definitions[i].origin);
        strvec_adopt(&places,
                     mem_format("%s%s", row->definitions[i].body ? "" : "#undef at ", place));
        free(place);
    }
    strvec_sort_unique(&places);
    char *const text = groups_brief_list(&places);
    strvec_free(&places);
    return text;
}

/* Returns the texts of one row: the name, a value for each column, and the places. */
static struct strvec row_of(const struct grid *grid, const struct columns *columns,
                            const char *name, size_t widest)
{
    struct macro_cell *const cells = grid_cells(grid, &columns->groups, name);
    struct strvec row = {0};

    strvec_add(&row, name);
    for (size_t i = 0; i < columns->groups.count; i++)
        strvec_adopt(&row, cell_text(&cells[i], widest));
    strvec_adopt(&row, places_text(grid, name));
    grid_free_cells(&columns->groups, cells);
    return row;
}

struct table {
    struct strvec *rows;
    size_t row_count, heading_count;
    size_t widths[MOST_TARGETS + 2];
};

/* The targets of a column stand one above another. */
static void add_headings(struct table *table, const struct columns *columns)
{
    for (size_t i = 0; i < columns->groups.count; i++)
        if (columns->labels[i].count > table->heading_count)
            table->heading_count = columns->labels[i].count;
    for (size_t depth = 0; depth < table->heading_count; depth++) {
        struct strvec *const row = MEM_APPEND(table->rows, table->row_count);
        strvec_add(row, depth == 0 ? "MACRO" : "");
        for (size_t i = 0; i < columns->groups.count; i++)
            strvec_add(row,
                       depth < columns->labels[i].count ? columns->labels[i].items[depth] : "");
        strvec_add(row, depth == 0 ? places_heading : "");
    }
}

/* Sets the widths, and returns where the places start. With no limit to the width, one long cell
 * pushes its own row aside and does not widen the table. */
static size_t measure(struct table *table, size_t width)
{
    size_t total = 0;

    for (size_t column = 0; column + 1 < table->rows[0].count; column++) {
        for (size_t r = 0; r < table->row_count; r++) {
            const size_t length = strlen(table->rows[r].items[column]);
            if (length > table->widths[column] &&
                (r < table->heading_count || width != SIZE_MAX || length <= WIDEST_VALUE * 3 / 2))
                table->widths[column] = length;
        }
        total += table->widths[column] + GAP;
    }
    return total;
}

static void print_row(const struct table *table, size_t index, size_t room_for_places)
{
    const struct strvec *const row = &table->rows[index];
    size_t padding = 0;

    for (size_t i = 0; i < row->count; i++) {
        const bool last = i + 1 == row->count;
        struct buf text = {0};
        add_cut(&text, row->items[i], last ? room_for_places : SIZE_MAX);
        if (text.length > 0) {
            printf("%*s", (int)padding, "");
            padding = 0;
        }
        terminal_print(index < table->heading_count                ? COLOUR_BOLD
                       : last || text_is(text.data, "(undefined)") ? COLOUR_DIM
                                                                   : COLOUR_NONE,
                       text.data);
        padding += (table->widths[i] > text.length ? table->widths[i] - text.length : 0) + GAP;
        buf_free(&text);
    }
    putchar('\n');
}

/* Prints nothing, and returns false, if the table does not fit. */
static bool print_table(const struct grid *grid, size_t width)
{
    struct columns columns = grid_columns(grid, grid->names.items, grid->names.count);
    struct table table = {0};

    add_headings(&table, &columns);
    for (size_t i = 0; i < grid->names.count; i++)
        *MEM_APPEND(table.rows, table.row_count) =
            row_of(grid, &columns, grid->names.items[i], WIDEST_VALUE);
    const size_t used = measure(&table, width);
    const bool fits = used + strlen(places_heading) <= width;
    for (size_t i = 0; i < table.row_count; i++) {
        if (fits)
            print_row(&table, i, width - used);
        strvec_free(&table.rows[i]);
    }
    free(table.rows);
    grid_free_columns(&columns);
    return fits;
}

/* Prints a text from a column on, breaking it at spaces to fit the width, and ends the line. */
static void print_wrapped(const char *text, size_t column, size_t width)
{
    while (*text) {
        const size_t spaces = strspn(text, " "), word = strcspn(text + spaces, " ");
        if (column + spaces + word > width && column > 0) {
            column = (size_t)printf("\n%*s%.*s", 2 * INDENT, "", (int)word, text + spaces) - 1;
        } else {
            column += (size_t)printf("%.*s", (int)(spaces + word), text);
        }
        text += spaces + word;
    }
    putchar('\n');
}

/* Each value is followed by the targets that have it. */
static void print_list(const struct grid *grid, size_t index, size_t width)
{
    char *const *const name = &grid->names.items[index];
    struct columns columns = grid_columns(grid, name, 1);
    const size_t room = width > (size_t)4 * INDENT ? width - (size_t)2 * INDENT : INDENT;
    struct strvec row = row_of(grid, &columns, *name, room < WIDEST_LISTED ? room : WIDEST_LISTED);
    char *const places = mem_format("  %s", row.items[row.count - 1]);

    terminal_print(COLOUR_BOLD, *name);
    print_wrapped(*row.items[row.count - 1] ? places : "", strlen(*name), width);
    for (size_t i = 0; i < columns.groups.count; i++) {
        char *const targets = groups_brief_list(&columns.labels[i]);
        char *const line = mem_format("%*s%s  in %s", INDENT, "", row.items[i + 1], targets);
        print_wrapped(line, 0, width);
        free(line);
        free(targets);
    }
    free(places);
    grid_free_columns(&columns);
    strvec_free(&row);
}

/* Prints a table in which targets with equal values share a column. If there are too many targets,
 * or the table would be wider than width, prints a list. */
static void print_text(const struct grid *grid, size_t width)
{
    if (grid->names.count == 0 || grid->groups.count == 0 ||
        (grid->groups.count <= MOST_TARGETS && print_table(grid, width)))
        return;
    for (size_t i = 0; i < grid->names.count; i++)
        print_list(grid, i, width);
}

static json_t *value_to_json(const struct grid *grid, const struct group *group,
                             const struct macro_value *value, bool names_units)
{
    const struct definition *const definition = value->definition;
    const bool defined = definition && definition->body;
    json_t *const object =
        json_pack("{so so sb so so so sI}", "config", json_text(group->config->name), "target",
                  json_text(group->target), "defined", defined, "parameters",
                  json_text(defined && *definition->parameters ? definition->parameters : NULL),
                  "value", json_text(defined ? definition->body : NULL), "place",
                  json_adopt(definition ? trace_origin_text(&definition->origin) : NULL),
                  "unit_count", (json_int_t)value->unit_count);

    if (grid->table.has_values)
        json_object_set_new(object, "comes_to", json_text(defined ? definition->value.text : NULL));
    if (names_units) {
        json_t *const units = json_array();
        for (size_t i = 0; i < value->unit_count; i++)
            json_array_append_new(units, json_text(grid->table.units[value->units[i]]->object));
        json_object_set_new(object, "units", units);
    }
    return object;
}

static void print_json(const struct selection *selection, const struct grid *grid)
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
        command_print_item(selection, i,
                           json_pack("{so so so}", "name", json_text(grid->names.items[i]),
                                     "values", values, "unknown", unknown));
        grid_free_cells(&grid->groups, cells);
    }
    command_end_findings(selection, grid->names.count);
}

int cmd_macros(int argc, char **argv)
{
    static const struct option options[] = {{"values", no_argument, NULL, 'V'}, {0}};
    struct command_line line = {argc, argv, .options = options, .takes = TAKES_QUESTION};
    struct selection selection;
    struct strvec globs = {0};
    struct grid grid;
    bool with_values = false;

    while (command_option(&line) != -1)
        with_values = true;
    for (size_t i = 0; i < line.operands.count; i++)
        strvec_split(&globs, line.operands.items[i], ", ");
    command_select(&line, &selection);
    const bool complete = grid_make(&grid, &selection, &globs, with_values);
    for (size_t i = 0; i < grid.unmatched.count; i++)
        diag_warn("no macro fits '%s'", grid.unmatched.items[i]);
    if (globs.count == 0 && grid.names.count == 0)
        diag_warn("no macro differs; name some to see them, as in: gmpp macros 'CONFIG_*'");
    if (!complete)
        diag_warn("the macros of the units that gave no answer are unknown");
    terminal_open();
    if (line.json)
        print_json(&selection, &grid);
    else
        print_text(&grid, terminal_width());
    return complete && selection_is_complete(&selection) ? STATUS_FINE : STATUS_FAILED;
}
