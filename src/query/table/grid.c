#include "query/table/grid.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

/* A name with no wildcard gets a row even if nothing defines it: that is the answer. */
static void choose_names(struct grid *grid, const struct strvec *globs)
{
    struct strvec all = map_sorted_keys(&grid->table.rows);

    for (size_t i = 0; i < all.count; i++)
        if (globs->count > 0 ? strvec_matches(globs, all.items[i])
                             : macros_differs(&grid->table, all.items[i], &grid->groups))
            strvec_add(&grid->names, all.items[i]);
    for (size_t i = 0; i < globs->count; i++) {
        const struct strvec one = {&globs->items[i], 1, 1};
        size_t at = 0;
        while (at < all.count && !strvec_matches(&one, all.items[at]))
            at++;
        if (!strpbrk(globs->items[i], "*?["))
            strvec_add(&grid->names, globs->items[i]);
        else if (at == all.count)
            strvec_add(&grid->unmatched, globs->items[i]);
    }
    strvec_sort_unique(&grid->names);
    strvec_free(&all);
}

bool grid_make(struct grid *grid, const struct selection *selection, const struct strvec *globs,
               bool with_values)
{
    *grid = (struct grid){.groups = groups_of(selection)};
    const bool complete = macros_survey(&grid->table, selection, globs, with_values);
    choose_names(grid, globs);
    return complete;
}

struct macro_cell *grid_cells(const struct grid *grid, const struct groups *groups,
                              const char *name)
{
    const struct definition **const by_unit = macros_by_unit(&grid->table, name);
    struct macro_cell *const cells = mem_alloc(groups->count, sizeof *cells);

    for (size_t i = 0; i < groups->count; i++)
        cells[i] = macros_cell(&grid->table, by_unit, &groups->items[i]);
    free(by_unit);
    return cells;
}

void grid_free_cells(const struct groups *groups, struct macro_cell *cells)
{
    for (size_t i = 0; i < groups->count; i++)
        macros_free_cell(&cells[i]);
    free(cells);
}

/* The shares do not count: a program and its library differ in those alone. */
static bool same_cells(const struct macro_cell *a, const struct macro_cell *b)
{
    bool same = a->count == b->count && !a->unknown == !b->unknown;

    for (size_t i = 0; i < a->count && same; i++) {
        same = false;
        for (size_t k = 0; k < b->count && !same; k++)
            same = macros_same_value(a->values[i].definition,
                                     b->values[(i + k) % b->count].definition);
    }
    return same;
}

/* Returns, for each group, the first that has the same cells in those rows, to free. */
static size_t *firsts_alike(const struct grid *grid, char *const *names, size_t name_count)
{
    size_t *firsts = mem_alloc(grid->groups.count, sizeof *firsts);

    for (size_t row = 0; row < name_count; row++) {
        struct macro_cell *const cells = grid_cells(grid, &grid->groups, names[row]);
        size_t *const finer = mem_alloc(grid->groups.count, sizeof *finer);
        for (size_t g = 0; g < grid->groups.count; g++) {
            size_t first = firsts[g];
            while (first < g && !(finer[first] == first && firsts[first] == firsts[g] &&
                                  same_cells(&cells[first], &cells[g])))
                first++;
            finer[g] = first;
        }
        grid_free_cells(&grid->groups, cells);
        free(firsts);
        firsts = finer;
    }
    return firsts;
}

static void add_column(struct columns *columns, const struct grid *grid, const size_t *firsts,
                       size_t first)
{
    bool *const is_member = mem_alloc(grid->table.unit_count, sizeof *is_member);
    struct strvec *const labels = &columns->labels[columns->groups.count];
    struct group *const column = MEM_APPEND(columns->groups.items, columns->groups.count);

    for (size_t g = first; g < grid->groups.count; g++) {
        const struct group *const group = &grid->groups.items[g];
        if (firsts[g] != first)
            continue;
        strvec_add(labels, group->label);
        for (size_t u = 0; u < group->unit_count; u++)
            is_member[group->units[u]] = true;
    }
    for (size_t u = 0; u < grid->table.unit_count; u++)
        if (is_member[u])
            *MEM_APPEND(column->units, column->unit_count) = u;
    free(is_member);
}

struct columns grid_columns(const struct grid *grid, char *const *names, size_t name_count)
{
    size_t *const firsts = firsts_alike(grid, names, name_count);
    struct columns columns = {.labels = mem_alloc(grid->groups.count, sizeof *columns.labels)};

    for (size_t g = 0; g < grid->groups.count; g++)
        if (firsts[g] == g)
            add_column(&columns, grid, firsts, g);
    free(firsts);
    return columns;
}

void grid_free_columns(struct columns *columns)
{
    for (size_t i = 0; i < columns->groups.count; i++) {
        free(columns->groups.items[i].units);
        strvec_free(&columns->labels[i]);
    }
    free(columns->groups.items);
    free(columns->labels);
}
