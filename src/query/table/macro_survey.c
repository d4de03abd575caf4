#include "query/table/macro_survey.h"

#include "base/mem.h"
#include "query/answer_cache.h"
#include "query/trace/survey.h"
#include "query/whatif.h"

#include <string.h>

static void put_table(struct answer_cache *cache, const struct macro_table *table)
{
    answer_cache_put_number(cache, table->rows.count);
    for (size_t r = 0; r < table->rows.count; r++) {
        const struct macro_row *const row = table->rows.entries[r].value;
        answer_cache_put_text(cache, row->name);
        answer_cache_put_number(cache, row->count);
        for (size_t i = 0; i < row->count; i++) {
            const struct definition *const definition = &row->definitions[i];
            answer_cache_put_text(cache, definition->parameters);
            answer_cache_put_text(cache, definition->body);
            answer_cache_put_number(cache, definition->origin.kind);
            answer_cache_put_text(cache, definition->origin.name);
            answer_cache_put_number(cache, definition->origin.line);
            runs_put(cache, &definition->units);
        }
    }
    answer_cache_put_number(cache, table->readers.count);
    for (size_t i = 0; i < table->readers.count; i++) {
        answer_cache_put_text(cache, table->readers.entries[i].key);
        runs_put(cache, table->readers.entries[i].value);
    }
}

static void take_table(struct answer_cache *cache, struct macro_table *table)
{
    memset(table->answered, true, table->unit_count);
    for (size_t left = answer_cache_take_number(cache); left > 0; left--) {
        struct macro_row *const row = mem_alloc(1, sizeof *row);
        row->name = answer_cache_take_text(cache);
        row->count = answer_cache_take_number(cache);
        row->definitions = mem_alloc(row->count, sizeof *row->definitions);
        for (size_t i = 0; i < row->count; i++) {
            struct definition *const definition = &row->definitions[i];
            definition->parameters = answer_cache_take_text(cache);
            definition->body = answer_cache_take_text(cache);
            definition->origin.kind = answer_cache_take_number(cache);
            definition->origin.name = answer_cache_take_text(cache);
            definition->origin.line = answer_cache_take_number(cache);
            runs_take(cache, &definition->units);
        }
        map_enter(&table->rows, row->name)->value = row;
    }
    for (size_t left = answer_cache_take_number(cache); left > 0; left--) {
        struct map_entry *const entry = map_enter(&table->readers, answer_cache_take_text(cache));
        runs_take(cache, entry->value = mem_alloc(1, sizeof(struct unit_runs)));
    }
}

static void visit(const struct trace *trace, size_t unit, void *context)
{
    whatif_warn(trace, &trace->unit->config->what_if);
    macros_add(trace, unit, context);
}

bool macro_survey(struct macro_table *table, const struct selection *selection,
                  const struct strvec *globs, bool with_values)
{
    static const struct strvec every_macro;
    struct answer_cache cache = {0};
    const bool is_known = !with_values && answer_cache_open(&cache, "macros 1", selection->units,
                                                            selection->unit_count);

    /* A table that is kept must serve any later question. */
    macros_open(table, selection->units, selection->unit_count, cache.store ? &every_macro : globs);
    table->has_values = with_values;
    if (is_known) {
        take_table(&cache, table);
        return true;
    }
    /* A value may need the unit's typedefs. */
    const bool complete = survey_ask(
        &(struct survey){selection->units, selection->unit_count, NULL, visit, table},
        &(struct premise){.needs = with_values ? TRACE_USUAL : TRACE_MACROS | TRACE_BRANCHES});
    if (complete) {
        put_table(&cache, table);
        answer_cache_keep(&cache);
    }
    return complete;
}
