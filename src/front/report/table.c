/* A row lists a macro's definitions, each with the units that end with it. The page adds those up
 * for whichever targets or configurations it shows. */
#include "front/report/table.h"

#include "base/mem.h"
#include "front/report/encode.h"
#include "front/report/pool.h"

#include <stdlib.h>

enum { ROWS_A_PAGE = 250 };

/* The macros of one header have the same units, so a page has a pool of those sets. */
static json_t *add_units(struct pool *sets, const struct unit_runs *units)
{
    return pool_add(sets, json_pack("[[]o]", encode_runs(units)));
}

static json_t *encode_row(const struct macro_row *row, struct pool *sets)
{
    json_t *const definitions = json_array();

    for (size_t i = 0; i < row->count; i++) {
        const struct definition *const definition = &row->definitions[i];
        char *const text = macros_is_defined(definition) ? macros_value_text(definition) : NULL;
        json_array_append_new(definitions, json_pack("[ooo]", encode_text(text),
                                                     encode_place(&definition->origin),
                                                     add_units(sets, &definition->units)));
        free(text);
    }
    return json_pack("[oo]", encode_text(row->name), definitions);
}

static void write_page(struct site *site, const struct macro_table *table,
                       const struct strvec *names, size_t first)
{
    char *const key = mem_format("macros-%zu", first / ROWS_A_PAGE);
    json_t *const rows = json_array();
    struct pool sets = {0};
    struct buf page = {0};

    for (size_t i = first; i < names->count && i < first + ROWS_A_PAGE; i++)
        json_array_append_new(rows, encode_row(map_get(&table->rows, names->items[i]), &sets));
    buf_add_text(&page, "{\"rows\":");
    encode_print(&page, rows);
    buf_add_text(&page, ",\"sets\":[");
    pool_drain(&sets, &page);
    buf_add_text(&page, "]}");
    site_add(site, key, &page);
    buf_free(&page);
    free(key);
}

json_t *table_write(struct site *site, const struct macro_table *table, const struct groups *groups)
{
    struct strvec all = macros_names(table), names = {0}, alike = {0};

    for (size_t i = 0; i < all.count; i++)
        strvec_add(macros_differs(table, all.items[i], groups) ? &names : &alike, all.items[i]);
    const size_t differing = names.count;
    strvec_add_all(&names, alike.items);
    for (size_t first = 0; first < names.count; first += ROWS_A_PAGE)
        write_page(site, table, &names, first);
    site_add_json(site, "macro-names", json_list(&names, encode_text));
    json_t *const summary = json_pack("{so so si}", "count", encode_number(names.count),
                                      "differing", encode_number(differing), "page", ROWS_A_PAGE);
    strvec_free(&all);
    strvec_free(&names);
    strvec_free(&alike);
    return summary;
}
