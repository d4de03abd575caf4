#include "query/table/check.h"

#include "base/mem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct checker {
    const struct promise *promise;
    const struct macro_table *table;
    struct strvec names; /* those that fit the promise's globs */
    struct breaches found;
    struct map seen; /* the breaches' words, in the same order */
};

static bool is_pattern(const char *text, bool wildcards)
{
    for (const char *at = text; *at; at++)
        if (!isalnum((unsigned char)*at) && *at > 0 && !strchr(wildcards ? "_$*?[]!^-" : "_$", *at))
            return false;
    return *text != '\0';
}

bool check_parse(struct promise *promise, enum promise_kind kind, const char *text)
{
    const char *const equals = kind == PROMISE_DEFINED ? strchr(text, '=') : NULL;

    *promise = (struct promise){.kind = kind, .text = text, .value = equals ? equals + 1 : NULL};
    if (kind == PROMISE_DEFINED)
        strvec_adopt(&promise->globs, mem_strndup(text, strcspn(text, "=")));
    else
        strvec_split(&promise->globs, text, ", ");
    for (size_t i = 0; i < promise->globs.count; i++)
        if (!is_pattern(promise->globs.items[i], kind != PROMISE_DEFINED))
            return false;
    return promise->globs.count > 0;
}

static char *describe(const char *name, const struct definition *definition)
{
    char *const value = macros_value_text(definition);
    char *const place = definition ? trace_origin_text(&definition->origin) : NULL;
    char *const text = !definition         ? mem_format("%s is undefined", name)
                       : !definition->body ? mem_format("%s is undefined (%s)", name, place)
                                           : mem_format("%s is %s (%s)", name, value, place);
    free(value);
    free(place);
    return text;
}

/* Takes over what. */
static void blame(struct checker *checker, char *what, size_t unit)
{
    struct breaches *const found = &checker->found;
    const struct map_entry *const entry = map_enter(&checker->seen, what);
    const size_t index = (size_t)(entry - checker->seen.entries);

    if (index < found->count)
        free(what);
    else
        MEM_APPEND(found->items, found->count)->what = what;
    struct breach *const breach = &found->items[index];
    *MEM_APPEND(breach->units, breach->unit_count) = unit;
}

static bool same_tokens(const char *a, const char *b)
{
    struct lexer left = lex_start(a, strlen(a), (struct dialect){0});
    struct lexer right = lex_start(b, strlen(b), (struct dialect){0});

    for (;;) {
        const struct token one = lex_code(&left), other = lex_code(&right);
        if (!lex_same(&one, &other) || one.kind == TOKEN_END)
            return one.kind == TOKEN_END && other.kind == TOKEN_END;
    }
}

static void check_each(struct checker *checker, const char *name)
{
    const struct promise *const promise = checker->promise;
    const struct definition **const by_unit = macros_by_unit(checker->table, name);

    for (size_t u = 0; u < checker->table->unit_count; u++) {
        const bool kept =
            macros_is_defined(by_unit[u])
                ? promise->kind == PROMISE_DEFINED &&
                      (!promise->value || same_tokens(by_unit[u]->body, promise->value))
                : promise->kind == PROMISE_UNDEFINED;
        if (!kept && checker->table->answered[u])
            blame(checker, describe(name, by_unit[u]), u);
    }
    free(by_unit);
}

static void check_exactly_one(struct checker *checker)
{
    const struct macro_table *const table = checker->table;
    struct strvec *const defined = mem_alloc(table->unit_count, sizeof *defined);

    for (size_t i = 0; i < checker->names.count; i++) {
        const struct definition **const by_unit = macros_by_unit(table, checker->names.items[i]);
        for (size_t u = 0; u < table->unit_count; u++) {
            if (!macros_is_defined(by_unit[u]))
                continue;
            char *const place = trace_origin_text(&by_unit[u]->origin);
            strvec_adopt(&defined[u], mem_format("%s (%s)", checker->names.items[i], place));
            free(place);
        }
        free(by_unit);
    }
    for (size_t u = 0; u < table->unit_count; u++) {
        char *const list = groups_brief_list(&defined[u]);
        if (table->answered[u] && defined[u].count != 1)
            blame(checker,
                  *list ? mem_format("%zu are defined: %s", defined[u].count, list)
                        : mem_strdup("none is defined"),
                  u);
        free(list);
        strvec_free(&defined[u]);
    }
    free(defined);
}

static void check_same(struct checker *checker, const char *name, const struct groups *groups)
{
    const struct definition **const by_unit = macros_by_unit(checker->table, name);

    for (size_t g = 0; g < groups->count; g++) {
        struct macro_cell cell = macros_cell(checker->table, by_unit, &groups->items[g]);
        for (size_t v = 0; cell.count > 1 && v < cell.count; v++) {
            struct macro_value *const value = &cell.values[v];
            *MEM_APPEND(checker->found.items, checker->found.count) =
                (struct breach){&groups->items[g], describe(name, value->definition), value->units,
                                value->unit_count};
            value->units = NULL;
        }
        macros_free_cell(&cell);
    }
    free(by_unit);
}

struct breaches check_promise(const struct promise *promise, const struct macro_table *table,
                              const struct groups *groups)
{
    struct checker checker = {.promise = promise, .table = table};
    struct strvec all = map_sorted_keys(&table->rows);

    for (size_t i = 0; i < all.count; i++)
        if (strvec_matches(&promise->globs, all.items[i]))
            strvec_add(&checker.names, all.items[i]);
    checker.found.vacuous = checker.names.count == 0;
    if (promise->kind == PROMISE_EXACTLY_ONE)
        check_exactly_one(&checker);
    else if (promise->kind == PROMISE_DEFINED)
        check_each(&checker, promise->globs.items[0]);
    for (size_t i = 0; i < checker.names.count; i++) {
        if (promise->kind == PROMISE_UNDEFINED)
            check_each(&checker, checker.names.items[i]);
        else if (promise->kind == PROMISE_SAME)
            check_same(&checker, checker.names.items[i], groups);
    }
    map_free(&checker.seen);
    strvec_free(&checker.names);
    strvec_free(&all);
    return checker.found;
}

struct check_result *check_all(const struct selection *selection, const struct groups *groups,
                               const struct promise *promises, size_t count)
{
    struct check_result *const results = mem_alloc(count, sizeof *results);
    struct strvec globs = {0};
    struct macro_table table;

    for (size_t i = 0; i < count; i++)
        strvec_add_all(&globs, promises[i].globs.items);
    const bool complete = macros_survey(&table, selection, &globs, false) &&
                          selection->unit_count > 0 && selection_is_complete(selection);
    for (size_t i = 0; i < count; i++) {
        results[i].breaches = check_promise(&promises[i], &table, groups);
        results[i].verdict = selection->stale.count > 0      ? CHECK_UNKNOWN
                             : results[i].breaches.count > 0 ? CHECK_FAILED
                             : complete                      ? CHECK_OK
                                                             : CHECK_UNKNOWN;
    }
    strvec_free(&globs);
    return results;
}
