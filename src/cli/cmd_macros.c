#include "base/json.h"
#include "base/mem.h"
#include "base/text.h"
#include "cli/reading.h"
#include "cli/terminal.h"
#include "query/macros.h"
#include "trace/survey.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 12, WIDEST_VALUE = 32, WIDEST_LISTED = 64, MOST_VALUES_IN_CELL = 3 };

struct report {
    struct macro_table table;
    struct groups groups;
    struct strvec names;
};

static struct macro_cell *cells_of(const struct report *report, const char *name)
{
    const struct definition **const by_unit = macros_by_unit(&report->table, name);
    struct macro_cell *const cells = mem_alloc(report->groups.count, sizeof *cells);

    for (size_t i = 0; i < report->groups.count; i++)
        cells[i] = macros_cell(&report->table, by_unit, &report->groups.items[i]);
    free(by_unit);
    return cells;
}

static void free_cells(const struct report *report, struct macro_cell *cells)
{
    for (size_t i = 0; i < report->groups.count; i++)
        macros_free_cell(&cells[i]);
    free(cells);
}

static json_t *value_to_json(const struct report *report, const struct group *group,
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

    if (names_units) {
        json_t *const units = json_array();
        for (size_t i = 0; i < value->unit_count; i++)
            json_array_append_new(units, json_text(report->table.units[value->units[i]]->object));
        json_object_set_new(object, "units", units);
    }
    free(place);
    return object;
}

static void print_json(const struct report *report)
{
    putchar('[');
    for (size_t i = 0; i < report->names.count; i++) {
        struct macro_cell *const cells = cells_of(report, report->names.items[i]);
        json_t *const values = json_array();
        for (size_t g = 0; g < report->groups.count; g++)
            for (size_t v = 0; v < cells[g].count; v++)
                json_array_append_new(values, value_to_json(report, &report->groups.items[g],
                                                            &cells[g].values[v], v > 0));
        json_print_item(
            stdout, i,
            json_pack("{so so}", "name", json_text(report->names.items[i]), "values", values));
        free_cells(report, cells);
    }
    fputs("\n]\n", stdout);
}

static void add_value(struct buf *text, const struct definition *definition, size_t widest)
{
    char *const value = macros_value_text(definition);
    size_t length = strlen(value) > widest ? widest - 3 : strlen(value);

    while (((unsigned char)value[length] & 0xc0) == 0x80 && length > 0) /* inside a character */
        length--;
    buf_format(text, "%s%.*s%s", text->length > 0 ? " | " : "", (int)length, value,
               value[length] ? "..." : "");
    free(value);
}

/* Where units disagree, each value has its share of them, and in the rest it is undefined. */
static char *cell_text(const struct macro_cell *cell, size_t widest)
{
    struct buf text = {0};
    size_t units = 0, values = 0;

    if (cell->count == 0)
        return mem_strdup("(stale)");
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
    return buf_take(&text);
}

static char *places_text(const struct report *report, const char *name)
{
    const struct macro_row *const row = map_get(&report->table.rows, name);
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

/* Returns the texts of one row: the name, a value for each group, and the places. */
static struct strvec row_of(const struct report *report, const char *name, size_t widest)
{
    struct macro_cell *const cells = cells_of(report, name);
    struct strvec row = {0};

    strvec_add(&row, name);
    for (size_t i = 0; i < report->groups.count; i++)
        strvec_adopt(&row, cell_text(&cells[i], widest));
    strvec_adopt(&row, places_text(report, name));
    free_cells(report, cells);
    return row;
}

static void print_row(const struct strvec *row, const size_t *widths, bool is_heading)
{
    for (size_t i = 0; i < row->count; i++) {
        const char *const text = row->items[i];
        const bool last = i + 1 == row->count;
        terminal_print(is_heading                             ? COLOUR_BOLD
                       : last || text_is(text, "(undefined)") ? COLOUR_DIM
                                                              : COLOUR_NONE,
                       text);
        if (!last && (i + 2 < row->count || *row->items[i + 1]))
            printf("%*s", (int)(widths[i] > strlen(text) ? widths[i] - strlen(text) : 0) + 2, "");
    }
    putchar('\n');
}

/* One long cell may push its own row aside, but does not widen the table. */
static void widen(size_t *widths, const struct strvec *row, size_t most)
{
    for (size_t i = 0; i < row->count; i++)
        if (strlen(row->items[i]) > widths[i] && strlen(row->items[i]) <= most)
            widths[i] = strlen(row->items[i]);
}

static void print_table(const struct report *report)
{
    struct strvec *const rows = mem_alloc(report->names.count + 1, sizeof *rows);
    size_t widths[MOST_COLUMNS + 2] = {0};

    strvec_add(&rows[0], "MACRO");
    for (size_t i = 0; i < report->groups.count; i++)
        strvec_add(&rows[0], report->groups.items[i].label);
    strvec_add(&rows[0], "DEFINED AT");
    widen(widths, &rows[0], SIZE_MAX);
    for (size_t i = 0; i < report->names.count; i++) {
        rows[i + 1] = row_of(report, report->names.items[i], WIDEST_VALUE);
        widen(widths, &rows[i + 1], WIDEST_VALUE * 3 / 2);
    }
    for (size_t i = 0; i <= report->names.count; i++) {
        print_row(&rows[i], widths, i == 0);
        strvec_free(&rows[i]);
    }
    free(rows);
}

/* With too many targets for columns, each value is followed by the targets that have it. */
static void print_list(const struct report *report, const char *name)
{
    struct strvec row = row_of(report, name, WIDEST_LISTED);
    struct map values = {0};

    for (size_t i = 0; i < report->groups.count; i++) {
        struct map_entry *const entry = map_enter(&values, row.items[i + 1]);
        if (!entry->value)
            entry->value = mem_alloc(1, sizeof(struct strvec));
        strvec_add(entry->value, report->groups.items[i].label);
    }
    terminal_print(COLOUR_BOLD, name);
    printf("  %s\n", row.items[row.count - 1]);
    for (size_t i = 0; i < values.count; i++) {
        char *const targets = groups_brief_list(values.entries[i].value);
        printf("    %s  in %s\n", values.entries[i].key, targets);
        free(targets);
        strvec_free(values.entries[i].value);
        free(values.entries[i].value);
    }
    map_free(&values);
    strvec_free(&row);
}

/* A name with no wildcard gets a row even if nothing defines it: that is the answer. */
static void choose_names(struct report *report, const struct strvec *globs)
{
    struct strvec all = macros_names(&report->table);

    for (size_t i = 0; i < all.count; i++)
        if (globs->count > 0 || macros_differs(&report->table, all.items[i], &report->groups))
            strvec_add(&report->names, all.items[i]);
    for (size_t i = 0; i < globs->count; i++) {
        const struct strvec one = {&globs->items[i], 1, 1};
        size_t at = 0;
        while (at < all.count && !macros_match(&one, all.items[at]))
            at++;
        if (!strpbrk(globs->items[i], "*?["))
            strvec_add(&report->names, globs->items[i]);
        else if (at == all.count)
            diag_warn("no macro fits '%s'", globs->items[i]);
    }
    if (globs->count == 0 && report->names.count == 0)
        diag_warn("no macro differs; name some to see them, as in: gmpp macros 'CONFIG_*'");
    strvec_sort_unique(&report->names);
    strvec_free(&all);
}

int cmd_macros(int argc, char **argv)
{
    static const struct option options[] = {
        {"json", no_argument, NULL, 'J'}, {"unit", required_argument, NULL, 'U'}, {0}};
    struct command_line line = {argc, argv, "", options, .reads = true};
    struct selection selection;
    struct report report = {0};
    struct strvec globs = {0};
    const char *unit = NULL;
    bool json = false;

    for (int option; (option = command_option(&line)) != -1;) {
        json |= option == 'J';
        unit = option == 'U' ? optarg : unit;
    }
    for (size_t i = 0; i < line.operands.count; i++)
        strvec_split(&globs, line.operands.items[i], ", ");
    reading_select(&line, unit, &selection);
    report.groups = groups_of(&selection);
    macros_open(&report.table, selection.units, selection.unit_count, &globs);
    const bool complete = survey_run(
        &(struct survey){selection.units, selection.unit_count, NULL, macros_add, &report.table});
    choose_names(&report, &globs);
    if (!complete)
        diag_warn("the units that are stale are left out");
    terminal_open();
    if (json)
        print_json(&report);
    else if (report.groups.count <= MOST_COLUMNS && report.names.count > 0)
        print_table(&report);
    else
        for (size_t i = 0; i < report.names.count; i++)
            print_list(&report, report.names.items[i]);
    return terminal_close(complete && reading_is_complete(&selection) ? STATUS_FINE
                                                                      : STATUS_FAILED);
}
