/* The table of macros, the promises about it, and which targets share a column. */
#include "query/table/check.h"
#include "query/table/grid.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { UNITS = 4 };

static const struct strvec every_macro;
static struct config config;
static struct unit units[UNITS];
static const struct unit *const listed[] = {&units[0], &units[1], &units[2], &units[3]};
static char label[] = "fw";
static size_t members[] = {0, 1, 2, 3};
/* The targets hold unit 0; unit 1; units 1 and 2; and units 2 and 3, of which 3 gives no answer. */
static struct group targets[] = {{.label = label, .units = &members[0], .unit_count = 1},
                                 {.label = label, .units = &members[1], .unit_count = 1},
                                 {.label = label, .units = &members[1], .unit_count = 2},
                                 {.label = label, .units = &members[2], .unit_count = 2}};
static struct grid grid = {.groups = {targets, 4}};

/* Units 0 to 2 have ALL, and only unit 0 has FIRST. */
static int fill_table(void **state)
{
    static char source[] = "a.c";
    const struct origin flags = {.kind = ORIGIN_COMMAND_LINE, .name = "command line"};
    struct macro macros[] = {{"ALL", "", "1", flags, .id = 0}, {"FIRST", "", "2", flags, .id = 1}};

    (void)state;
    for (size_t i = 0; i < UNITS; i++)
        units[i] = (struct unit){.config = &config, .source = source};
    macros_open(&grid.table, listed, UNITS, &every_macro);
    for (size_t i = 0; i < UNITS - 1; i++)
        macros_add(&(struct trace){.macros = macros, .macro_count = i == 0 ? 2 : 1}, i,
                   &grid.table);
    return 0;
}

static void a_unit_with_no_answer_makes_no_difference(void **state)
{
    struct macro_cell *const cells = grid_cells(&grid, &grid.groups, "ALL");

    (void)state;
    assert_false(macros_differs(&grid.table, "ALL", &grid.groups));
    assert_true(macros_differs(&grid.table, "FIRST", &grid.groups));
    assert_int_equal(cells[3].count, 1);
    assert_int_equal(cells[3].unknown, 1);
    grid_free_cells(&grid.groups, cells);
}

static void targets_are_alike_only_in_every_row(void **state)
{
    char *const names[] = {(char[]){"ALL"}, (char[]){"FIRST"}};
    struct columns by_one = grid_columns(&grid, names, 1), by_both = grid_columns(&grid, names, 2);

    (void)state;
    assert_int_equal(by_one.groups.count, 2);
    assert_int_equal(by_one.labels[0].count, 3);
    assert_int_equal(by_both.groups.count, 3);
    assert_int_equal(by_both.labels[1].count, 2);
    assert_int_equal(by_both.groups.items[1].unit_count, 2);
    grid_free_columns(&by_one);
    grid_free_columns(&by_both);
}

static size_t units_that_break(enum promise_kind kind, const char *text)
{
    struct promise promise;
    size_t count = 0;

    assert_true(check_parse(&promise, kind, text));
    const struct breaches breaches = check_promise(&promise, &grid.table, &grid.groups);
    for (size_t i = 0; i < breaches.count; i++) {
        count += breaches.items[i].unit_count;
        free(breaches.items[i].units);
        free(breaches.items[i].what);
    }
    free(breaches.items);
    strvec_free(&promise.globs);
    return count;
}

static void only_units_that_answered_break_a_promise(void **state)
{
    (void)state;
    assert_int_equal(units_that_break(PROMISE_DEFINED, "ALL= 1"), 0);
    assert_int_equal(units_that_break(PROMISE_DEFINED, "FIRST"), 2);
    assert_int_equal(units_that_break(PROMISE_UNDEFINED, "A*"), 3);
    assert_int_equal(units_that_break(PROMISE_EXACTLY_ONE, "ALL,FIRST"), 1);
    assert_int_equal(units_that_break(PROMISE_SAME, "*"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_unit_with_no_answer_makes_no_difference),
        cmocka_unit_test(targets_are_alike_only_in_every_row),
        cmocka_unit_test(only_units_that_answered_break_a_promise),
    };
    return cmocka_run_group_tests(tests, fill_table, NULL);
}
