#include "report/table.h"

#include "base/mem.h"
#include "report/encode.h"

#include <stdlib.h>

enum { ROWS_A_PAGE = 50 };

/* Returns a definition's index in its row; -1 for none. */
static json_t *index_of(const struct macro_row *row, const struct definition *definition)
{
    return json_integer(definition ? definition - row->definitions : -1);
}

/* A cell with one value, as nearly all are, is just its index. */
static json_t *encode_cell(const struct macro_row *row, const struct macro_cell *cell)
{
    if (cell->count == 1)
        return index_of(row, cell->values[0].definition);
    json_t *const shares = json_array();
    for (size_t i = 0; i < cell->count; i++)
        json_array_append_new(shares, json_pack("[oo]", index_of(row, cell->values[i].definition),
                                                encode_number(cell->values[i].unit_count)));
    return shares;
}

static json_t *encode_row(const struct macro_table *table, const struct groups *groups,
                          const char *name)
{
    const struct macro_row *const row = map_get(&table->rows, name);
    const struct definition **const by_unit = macros_by_unit(table, name);
    json_t *const definitions = json_array(), *const cells = json_array();

    for (size_t i = 0; i < row->count; i++) {
        const struct definition *const definition = &row->definitions[i];
        char *const text = macros_is_defined(definition) ? macros_value_text(definition) : NULL;
        json_array_append_new(
            definitions, json_pack("[oo]", encode_text(text), encode_place(&definition->origin)));
        free(text);
    }
    for (size_t i = 0; i < groups->count; i++) {
        struct macro_cell cell = macros_cell(table, by_unit, &groups->items[i]);
        json_array_append_new(cells, encode_cell(row, &cell));
        macros_free_cell(&cell);
    }
    free(by_unit);
    return json_pack("[ooo]", encode_text(name), definitions, cells);
}

json_t *table_write(struct site *site, const struct macro_table *table, const struct groups *groups)
{
    struct strvec all = macros_names(table), names = {0}, alike = {0};

    for (size_t i = 0; i < all.count; i++)
        strvec_add(macros_differs(table, all.items[i], groups) ? &names : &alike, all.items[i]);
    const size_t differing = names.count;
    strvec_add_all(&names, alike.items);
    for (size_t first = 0; first < names.count; first += ROWS_A_PAGE) {
        json_t *const page = json_array();
        char *const key = mem_format("macros-%zu", first / ROWS_A_PAGE);
        for (size_t i = first; i < names.count && i < first + ROWS_A_PAGE; i++)
            json_array_append_new(page, encode_row(table, groups, names.items[i]));
        site_add_json(site, key, page);
        free(key);
    }
    site_add_json(site, "macro-names", json_list(&names, encode_text));
    json_t *const summary = json_pack("{so so si}", "count", encode_number(names.count),
                                      "differing", encode_number(differing), "page", ROWS_A_PAGE);
    strvec_free(&all);
    strvec_free(&names);
    strvec_free(&alike);
    return summary;
}
