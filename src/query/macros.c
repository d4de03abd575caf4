/* A macro is nearly always the same in every unit or found in few, so each of its definitions
 * lists runs of units, and the table grows with the differences rather than with the units. */
#include "query/macros.h"

#include "base/mem.h"
#include "base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

void macros_open(struct macro_table *table, const struct unit *const *units, size_t unit_count,
                 const struct strvec *globs)
{
    *table = (struct macro_table){.units = units,
                                  .unit_count = unit_count,
                                  .globs = globs,
                                  .answered = mem_alloc(unit_count, sizeof(bool))};
}

bool macros_match(const struct strvec *globs, const char *name)
{
    for (size_t i = 0; i < globs->count; i++)
        if (fnmatch(globs->items[i], name, 0) == 0)
            return true;
    return false;
}

static bool is_definition_of(const struct definition *definition, const struct macro *macro)
{
    return definition->origin.line == macro->origin.line &&
           definition->origin.name == macro->origin.name && !definition->body == !macro->body &&
           (!macro->body || (text_is(definition->body, macro->body) &&
                             text_is(definition->parameters, macro->parameters)));
}

static void add_macro(struct macro_table *table, const struct macro *macro, uint32_t unit)
{
    struct map_entry *const entry = map_enter(&table->rows, macro->name);

    if (!entry->value)
        entry->value = mem_alloc(1, sizeof(struct macro_row));
    struct macro_row *const row = entry->value;
    size_t i = row->count;
    while (i > 0 && !is_definition_of(&row->definitions[i - 1], macro))
        i--;
    if (i == 0) {
        *MEM_APPEND(row->definitions, row->count) =
            (struct definition){.parameters = mem_strdup(macro->parameters),
                                .body = macro->body ? mem_strdup(macro->body) : NULL,
                                .origin = macro->origin};
        i = row->count;
    }
    struct definition *const definition = &row->definitions[i - 1];
    if (definition->run_count > 0 && definition->runs[definition->run_count - 1].last + 1 == unit)
        definition->runs[definition->run_count - 1].last = unit;
    else
        *MEM_APPEND(definition->runs, definition->run_count) = (struct unit_run){unit, unit};
}

void macros_add(const struct trace *trace, size_t unit, void *context)
{
    struct macro_table *const table = context;

    table->answered[unit] = true;
    for (uint32_t i = 0; i < trace->macro_count; i++) {
        const struct macro *const macro = &trace->macros[i];
        /* A profile starts by removing what GNU cpp has and its compiler lacks. */
        const bool never_was = !macro->body && macro->origin.kind == ORIGIN_BUILT_IN;
        if (!macro->superseded && !never_was &&
            (table->globs->count == 0 || macros_match(table->globs, macro->name)))
            add_macro(table, macro, (uint32_t)unit);
    }
}

struct strvec macros_names(const struct macro_table *table)
{
    struct strvec names = {0};

    for (size_t i = 0; i < table->rows.count; i++)
        strvec_add(&names, table->rows.entries[i].key);
    strvec_sort_unique(&names);
    return names;
}

const struct definition **macros_by_unit(const struct macro_table *table, const char *name)
{
    const struct definition **const by_unit =
        mem_alloc(table->unit_count, sizeof(struct definition *));
    const struct macro_row *const row = map_get(&table->rows, name);

    for (size_t i = 0; row && i < row->count; i++) {
        const struct definition *const definition = &row->definitions[i];
        for (size_t r = 0; r < definition->run_count; r++)
            for (uint32_t u = definition->runs[r].first; u <= definition->runs[r].last; u++)
                by_unit[u] = definition;
    }
    return by_unit;
}

bool macros_is_defined(const struct definition *definition)
{
    return definition && definition->body;
}

static bool same_value(const struct definition *a, const struct definition *b)
{
    if (!macros_is_defined(a) || !macros_is_defined(b))
        return macros_is_defined(a) == macros_is_defined(b);
    return a == b || (text_is(a->body, b->body) && text_is(a->parameters, b->parameters));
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
        if (!table->answered[unit])
            continue;
        while (v < cell.count && !same_value(cell.values[v].definition, by_unit[unit]))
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

static bool reads(const struct unit *unit, const struct file *file)
{
    for (size_t i = 0; i < unit->read_count; i++)
        if (&unit->config->files[unit->reads[i]] == file)
            return true;
    return false;
}

/* Tells whether a unit lacks a macro though it met the place that defines it elsewhere. */
static bool is_missed(const struct macro_table *table, const struct definition *definition,
                      const struct definition **by_unit)
{
    const struct origin *const origin = &definition->origin;

    if (origin->kind != ORIGIN_FILE && origin->kind != ORIGIN_COMMAND_LINE)
        return false;
    for (size_t u = 0; u < table->unit_count; u++)
        if (table->answered[u] && !macros_is_defined(by_unit[u]) &&
            (!origin->file || reads(table->units[u], origin->file)))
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
        answered |= table->answered[group->units[i]];
    }
    return answered;
}

/* Tells whether some source has the macro in one of its units and not in another. */
static bool splits_a_source(const struct macro_table *table, const struct definition **by_unit)
{
    struct map having = {0};
    bool splits = false;

    for (size_t u = 0; u < table->unit_count; u++)
        if (macros_is_defined(by_unit[u]))
            map_add(&having, table->units[u]->source);
    for (size_t u = 0; u < table->unit_count && !splits; u++)
        splits = table->answered[u] && !macros_is_defined(by_unit[u]) &&
                 map_find(&having, table->units[u]->source);
    map_free(&having);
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
        if (!same_value(first, definition))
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
    return mem_format("%s%s%s", definition->parameters, *definition->parameters ? " " : "",
                      *definition->body ? definition->body : "(empty)");
}
