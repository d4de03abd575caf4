/* A macro is nearly always the same in every unit or found in few, so each of its definitions
 * lists runs of units, and the table grows with the differences rather than with the units. */
#include "query/table/macros.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/answer_cache.h"
#include "query/trace/survey.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

void macros_open(struct macro_table *table, const struct unit *const *units, size_t unit_count,
                 const struct strvec *globs)
{
    struct map sources = {0};

    *table = (struct macro_table){.units = units,
                                  .unit_count = unit_count,
                                  .globs = globs,
                                  .answered = mem_alloc(unit_count, sizeof(bool)),
                                  .first_with_source = mem_alloc(unit_count, sizeof(uint32_t))};
    for (uint32_t u = 0; u < unit_count; u++) {
        struct map_entry *const entry =
            map_enter(&sources, names_of(units[u]->config, units[u]->source));
        const uint32_t *const first = entry->value;
        table->first_with_source[u] = first ? *first : u;
        entry->value = &table->first_with_source[u];
    }
    map_free(&sources);
}

static bool same_or_both_null(const char *a, const char *b)
{
    return a == b || (a && b && text_is(a, b));
}

static bool is_definition_of(const struct definition *definition, const struct macro *macro,
                             const struct value *value)
{
    return definition->origin.line == macro->origin.line &&
           definition->origin.name == macro->origin.name && definition->body == macro->body &&
           same_or_both_null(definition->value.text, value->text);
}

/* A unit ends with thousands of macros, so each name is matched and hashed only once. */
static struct macro_row *row_for(struct macro_table *table, const struct macro *macro)
{
    static struct macro_row unwanted;

    while (table->id_count <= macro->id)
        *MEM_APPEND(table->by_id, table->id_count) = NULL;
    struct macro_row **const row = &table->by_id[macro->id];
    if (*row)
        return *row;
    if (table->globs->count > 0 && !strvec_matches(table->globs, macro->name))
        return *row = &unwanted;
    struct map_entry *const entry = map_enter(&table->rows, macro->name);
    *row = map_value(entry, sizeof **row);
    (*row)->name = entry->key;
    return *row;
}

/* Takes over the value. */
static void add_macro(struct macro_row *row, const struct macro *macro, struct value *value,
                      uint32_t unit)
{
    size_t i = row->count;

    while (i > 0 && !is_definition_of(&row->definitions[i - 1], macro, value))
        i--;
    if (i == 0) {
        *MEM_APPEND(row->definitions, row->count) =
            (struct definition){.parameters = macro->parameters,
                                .body = macro->body,
                                .origin = macro->origin,
                                .value = *value};
        i = row->count;
    } else if (value->text) {
        value_free(value);
    }
    runs_add(&row->definitions[i - 1].units, unit);
}

void macros_add(const struct trace *trace, size_t unit, void *context)
{
    struct macro_table *const table = context;
    struct value_target target;

    table->answered[unit] = true;
    if (table->has_values)
        value_open_target(&target, trace);
    for (uint32_t i = 0; i < trace->macro_count; i++) {
        const struct macro *const macro = &trace->macros[i];
        /* A profile starts by removing what GNU cpp has and its compiler lacks. */
        if (macro->superseded || (!macro->body && macro->origin.kind == ORIGIN_BUILT_IN))
            continue;
        struct macro_row *const row = row_for(table, macro);
        struct value value = {0};
        if (row->name && table->has_values && macro->body)
            value = value_of_macro(&target, macro->name, trace->macro_count);
        if (row->name)
            add_macro(row, macro, &value, (uint32_t)unit);
    }
    if (table->has_values)
        value_close_target(&target);
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        struct map_entry *const entry = map_enter(&table->readers, trace->inclusions[i].name);
        runs_add(map_value(entry, sizeof(struct unit_runs)), (uint32_t)unit);
    }
}

static void carry_row(struct answer_cache *cache, struct macro_row *row)
{
    row->definitions =
        answer_cache_array(cache, row->definitions, &row->count, sizeof *row->definitions);
    for (size_t i = 0; i < row->count; i++) {
        struct definition *const definition = &row->definitions[i];
        struct origin *const origin = &definition->origin;
        definition->parameters = answer_cache_text(cache, definition->parameters);
        definition->body = answer_cache_text(cache, definition->body);
        origin->kind = answer_cache_number(cache, origin->kind);
        origin->name = answer_cache_text(cache, origin->name);
        origin->line = answer_cache_number(cache, origin->line);
        runs_carry(cache, &definition->units);
    }
}

static void carry_table(struct answer_cache *cache, struct macro_table *table)
{
    for (size_t i = 0, count = answer_cache_number(cache, table->rows.count); i < count; i++) {
        struct map_entry *const entry = answer_cache_entry(cache, &table->rows, i);
        struct macro_row *const row = map_value(entry, sizeof *row);
        row->name = entry->key;
        carry_row(cache, row);
    }
    for (size_t i = 0, count = answer_cache_number(cache, table->readers.count); i < count; i++)
        runs_carry(cache, map_value(answer_cache_entry(cache, &table->readers, i),
                                    sizeof(struct unit_runs)));
}

bool macros_survey(struct macro_table *table, const struct selection *selection,
                   const struct strvec *globs, bool with_values)
{
    static const struct strvec every_macro;
    struct answer_cache cache = {0};
    const bool is_known = !with_values && answer_cache_open(&cache, "macros 1", selection->units,
                                                            selection->unit_count);

    /* A table that is kept must serve any later question. */
    macros_open(table, selection->units, selection->unit_count, cache.store ? &every_macro : globs);
    table->has_values = with_values;
    memset(table->answered, is_known, table->unit_count);
    /* A value may need the unit's typedefs. */
    const bool complete =
        is_known ||
        survey_ask(
            &(struct survey){selection->units, selection->unit_count, NULL, macros_add, table},
            &(struct premise){.needs = with_values ? TRACE_USUAL : TRACE_MACROS | TRACE_BRANCHES});
    if (complete) {
        carry_table(&cache, table);
        answer_cache_keep(&cache);
    }
    return complete;
}

const struct definition **macros_by_unit(const struct macro_table *table, const char *name)
{
    const struct definition **const by_unit =
        mem_alloc(table->unit_count, sizeof(struct definition *));
    const struct macro_row *const row = map_get(&table->rows, name);

    for (size_t i = 0; row && i < row->count; i++) {
        const struct definition *const definition = &row->definitions[i];
        for (size_t r = 0; r < definition->units.count; r++)
            for (uint32_t u = definition->units.items[r].first;
                 u <= definition->units.items[r].last; u++)
                by_unit[u] = definition;
    }
    return by_unit;
}

bool macros_is_defined(const struct definition *definition)
{
    return definition && definition->body;
}

bool macros_same_value(const struct definition *a, const struct definition *b)
{
    if (!macros_is_defined(a) || !macros_is_defined(b))
        return macros_is_defined(a) == macros_is_defined(b);
    if (a->value.key || b->value.key)
        return same_or_both_null(a->value.key, b->value.key);
    return a->body == b->body ||
           (text_is(a->body, b->body) && text_is(a->parameters, b->parameters));
}

static int commonest_first(const void *a, const void *b)
{
    const struct macro_value *const left = a, *const right = b;

    if (left->unit_count != right->unit_count)
        return left->unit_count > right->unit_count ? -1 : 1;
    return left->units[0] < right->units[0] ? -1 : 1;
}

struct macro_cell macros_cell(const struct macro_table *table, const struct definition **by_unit,
                              const struct group *group)
{
    struct macro_cell cell = {0};

    for (size_t i = 0; i < group->unit_count; i++) {
        const size_t unit = group->units[i];
        size_t v = 0;
        cell.unknown += !table->answered[unit];
        if (!table->answered[unit])
            continue;
        while (v < cell.count && !macros_same_value(cell.values[v].definition, by_unit[unit]))
            v++;
        struct macro_value *const value =
            v < cell.count ? &cell.values[v] : MEM_APPEND(cell.values, cell.count);
        value->definition = value->definition ? value->definition : by_unit[unit];
        *MEM_APPEND(value->units, value->unit_count) = unit;
    }
    if (cell.count > 1)
        qsort(cell.values, cell.count, sizeof *cell.values, commonest_first);
    return cell;
}

void macros_free_cell(struct macro_cell *cell)
{
    for (size_t i = 0; i < cell->count; i++)
        free(cell->values[i].units);
    free(cell->values);
    *cell = (struct macro_cell){0};
}

/* A script has flags of its own, and is expected to lack most macros. */
static bool lacks(const struct macro_table *table, const struct definition **by_unit, size_t unit)
{
    return table->answered[unit] && table->units[unit]->kind == UNIT_SOURCE &&
           !macros_is_defined(by_unit[unit]);
}

/* Tells whether a unit lacks a macro though it met the place that defines it elsewhere. */
static bool is_missed(const struct macro_table *table, const struct definition *definition,
                      const struct definition **by_unit)
{
    const struct origin *const origin = &definition->origin;
    const struct unit_runs all = {&(struct unit_run){0, (uint32_t)table->unit_count - 1}, 1};
    const struct unit_runs *const met = origin->kind == ORIGIN_COMMAND_LINE ? &all
                                        : origin->kind == ORIGIN_FILE
                                            ? map_get(&table->readers, origin->name)
                                            : NULL;

    for (size_t r = 0; met && r < met->count; r++)
        for (uint32_t u = met->items[r].first; u <= met->items[r].last; u++)
            if (lacks(table, by_unit, u))
                return true;
    return false;
}

static bool is_lacking(const struct macro_table *table, const struct group *group,
                       const struct definition **by_unit)
{
    bool answered = false;

    for (size_t i = 0; i < group->unit_count; i++) {
        if (macros_is_defined(by_unit[group->units[i]]))
            return false;
        answered |= lacks(table, by_unit, group->units[i]);
    }
    return answered;
}

/* Tells whether some source has the macro in one of its units and not in another. */
static bool splits_a_source(const struct macro_table *table, const struct definition **by_unit)
{
    bool *const having = mem_alloc(table->unit_count, sizeof *having);
    bool splits = false;

    for (size_t u = 0; u < table->unit_count; u++)
        having[table->first_with_source[u]] |= macros_is_defined(by_unit[u]);
    for (size_t u = 0; u < table->unit_count && !splits; u++)
        splits = lacks(table, by_unit, u) && having[table->first_with_source[u]];
    free(having);
    return splits;
}

bool macros_differs(const struct macro_table *table, const char *name, const struct groups *groups)
{
    const struct macro_row *const row = map_get(&table->rows, name);
    const struct definition *first = NULL;
    bool differs = false, is_system = true;

    for (size_t i = 0; row && i < row->count; i++) {
        const struct definition *const definition = &row->definitions[i];
        if (!definition->body)
            continue;
        first = first ? first : definition;
        is_system &= definition->origin.kind == ORIGIN_SYSTEM_FILE;
        if (!macros_same_value(first, definition))
            return true;
    }
    if (!first || is_system)
        return false;
    const struct definition **const by_unit = macros_by_unit(table, name);
    for (size_t i = 0; i < groups->count && !differs; i++)
        differs = is_lacking(table, &groups->items[i], by_unit);
    if (differs && first->origin.kind == ORIGIN_FILE)
        differs = splits_a_source(table, by_unit);
    for (size_t i = 0; i < row->count && !differs; i++)
        differs = row->definitions[i].body && is_missed(table, &row->definitions[i], by_unit);
    free(by_unit);
    return differs;
}

char *macros_value_text(const struct definition *definition)
{
    if (!macros_is_defined(definition))
        return mem_strdup("(undefined)");
    if (definition->value.text)
        return mem_strdup(definition->value.text);
    return mem_format("%s%s%s", definition->parameters, *definition->parameters ? " " : "",
                      *definition->body ? definition->body : "(empty)");
}
