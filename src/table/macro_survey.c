#include "table/macro_survey.h"

#include "base/mem.h"
#include "query/memo.h"
#include "query/whatif.h"
#include "trace/survey.h"

#include <string.h>

static void put_runs(struct memo *memo, const struct unit_runs *runs)
{
    memo_put_number(memo, runs->count);
    for (size_t i = 0; i < runs->count; i++) {
        memo_put_number(memo, runs->items[i].first);
        memo_put_number(memo, runs->items[i].last);
    }
}

static void take_runs(struct memo *memo, struct unit_runs *runs)
{
    runs->count = memo_take_number(memo);
    runs->items = mem_alloc(runs->count, sizeof *runs->items);
    for (size_t i = 0; i < runs->count; i++) {
        runs->items[i].first = memo_take_number(memo);
        runs->items[i].last = memo_take_number(memo);
    }
}

static void put_table(struct memo *memo, const struct macro_table *table)
{
    memo_put_number(memo, table->rows.count);
    for (size_t r = 0; r < table->rows.count; r++) {
        const struct macro_row *const row = table->rows.entries[r].value;
        memo_put_text(memo, row->name);
        memo_put_number(memo, row->count);
        for (size_t i = 0; i < row->count; i++) {
            const struct definition *const definition = &row->definitions[i];
            memo_put_text(memo, definition->parameters);
            memo_put_text(memo, definition->body);
            memo_put_number(memo, definition->origin.kind);
            memo_put_text(memo, definition->origin.name);
            memo_put_number(memo, definition->origin.line);
            put_runs(memo, &definition->units);
        }
    }
    memo_put_number(memo, table->readers.count);
    for (size_t i = 0; i < table->readers.count; i++) {
        memo_put_text(memo, table->readers.entries[i].key);
        put_runs(memo, table->readers.entries[i].value);
    }
}

static void take_table(struct memo *memo, struct macro_table *table)
{
    memset(table->answered, true, table->unit_count);
    for (size_t left = memo_take_number(memo); left > 0; left--) {
        struct macro_row *const row = mem_alloc(1, sizeof *row);
        row->name = memo_take_text(memo);
        row->count = memo_take_number(memo);
        row->definitions = mem_alloc(row->count, sizeof *row->definitions);
        for (size_t i = 0; i < row->count; i++) {
            struct definition *const definition = &row->definitions[i];
            definition->parameters = memo_take_text(memo);
            definition->body = memo_take_text(memo);
            definition->origin.kind = memo_take_number(memo);
            definition->origin.name = memo_take_text(memo);
            definition->origin.line = memo_take_number(memo);
            take_runs(memo, &definition->units);
        }
        map_enter(&table->rows, row->name)->value = row;
    }
    for (size_t left = memo_take_number(memo); left > 0; left--) {
        struct map_entry *const entry = map_enter(&table->readers, memo_take_text(memo));
        take_runs(memo, entry->value = mem_alloc(1, sizeof(struct unit_runs)));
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
    struct memo memo = {0};
    const bool is_known =
        !with_values && memo_open(&memo, "macros 1", selection->units, selection->unit_count);

    /* A table that is kept must serve any later question. */
    macros_open(table, selection->units, selection->unit_count, memo.store ? &every_macro : globs);
    table->has_values = with_values;
    if (is_known) {
        take_table(&memo, table);
        return true;
    }
    /* A value may need the unit's typedefs. */
    const bool complete = survey_ask(
        &(struct survey){selection->units, selection->unit_count, NULL, visit, table},
        &(struct premise){.needs = with_values ? TRACE_USUAL : TRACE_MACROS | TRACE_BRANCHES});
    if (complete) {
        put_table(&memo, table);
        memo_keep(&memo);
    }
    return complete;
}
