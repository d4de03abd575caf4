#include "query/how/clash.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 200000, MOST_VARIABLES = 200 };

/* A macro between two of its changes, or a whole test that is not understood. */
struct variable {
    int64_t *values; /* those worth trying */
    size_t value_count;
    bool is_set, is_defined;
    int64_t value;
};

/* A test holds if its variable's place against number is in `when`. */
struct test {
    struct variable *variable; /* NULL for a constant, which is then number */
    enum { BELOW = 1, EQUAL = 2, ABOVE = 4, DEFINED = 8 } when;
    int64_t number;
};

/* A clause over variables. */
struct formula {
    const struct clause *clause;
    struct test *tests; /* each at the index of its first token */
};

struct puzzle {
    struct guess *guess;
    const struct needs *needs;
    struct formula *formulas; /* one for each need */
    bool *is_left_out;
    struct map variables;
    size_t steps;
};

static uint32_t first_branch(const struct outline *outline, uint32_t node)
{
    while (outline->nodes[node].previous != OUTLINE_NONE)
        node = outline->nodes[node].previous;
    return node;
}

/* Returns the last node on the way to a branch that may change a name, or any name for NULL. What
 * is in a branch beside the way cannot. */
static uint32_t last_change(struct outline *outline, uint32_t branch, const char *name)
{
    for (; outline->nodes[branch].parent != OUTLINE_NONE; branch = outline->nodes[branch].parent)
        for (uint32_t i = first_branch(outline, branch); --i > outline->nodes[branch].parent;)
            if (outline->nodes[i].kind == NODE_INCLUDE ||
                (outline->nodes[i].kind == NODE_CHANGE &&
                 (!name || text_is(outline_macro(outline, i)->name, name))))
                return i;
    return 0;
}

static struct variable *variable_of(struct puzzle *puzzle, uint32_t node,
                                    const struct token *tokens, size_t count)
{
    struct buf key = {0};

    buf_add_text(&key, "");
    for (size_t i = 0; i < count; i++)
        buf_format(&key, "%s%.*s", i > 0 ? " " : "", (int)tokens[i].length, tokens[i].text);
    const bool counts = strstr(key.data, "__LINE__") || strstr(key.data, "__COUNTER__");
    buf_format(&key, "@%u",
               counts ? node
                      : last_change(puzzle->guess->outline, node, count == 1 ? key.data : NULL));
    return map_value(map_adopt(&puzzle->variables, buf_take(&key)), sizeof(struct variable));
}

/* Reads tokens that have no name in them. */
static bool read_constant(struct puzzle *puzzle, const struct token *tokens, size_t count,
                          int64_t *number)
{
    for (size_t i = 0; i < count; i++)
        if (tokens[i].kind == TOKEN_NAME)
            return false;
    struct value value = value_of_condition(&puzzle->guess->target, tokens, count);
    const bool is_known = value.kind == VALUE_INTEGER && value.bits < INT64_MAX;
    *number = (int64_t)value.bits;
    value_free(&value);
    return is_known;
}

static unsigned comparison_of(const struct token *sign)
{
    static const char *const signs[] = {[BELOW] = "<",          [EQUAL] = "==",
                                        [BELOW | EQUAL] = "<=", [ABOVE] = ">",
                                        [BELOW | ABOVE] = "!=", [EQUAL | ABOVE] = ">="};

    for (unsigned when = BELOW; when < COUNT_OF(signs); when++)
        if (lex_is(sign, signs[when]))
            return when;
    return 0;
}

static struct test read_test(struct puzzle *puzzle, uint32_t node, const struct clause *clause)
{
    const struct token *subject = clause->tokens;
    size_t length = clause->count;
    struct test test = {.when = BELOW | ABOVE};

    if (read_constant(puzzle, subject, length, &test.number))
        return test;
    if ((length == 2 || length == 4) && lex_is(subject, "defined")) {
        test.when = DEFINED;
        subject += length / 2;
        length = 1;
    } else if (length == 3 && comparison_of(&subject[1]) &&
               read_constant(puzzle, &subject[2], 1, &test.number)) {
        test.when = comparison_of(&subject[1]);
        length = 1;
    } else {
        test.number = 0;
    }
    struct variable *const variable = test.variable = variable_of(puzzle, node, subject, length);
    for (int64_t step = -1; step <= 1; step++)
        *MEM_APPEND(variable->values, variable->value_count) = test.number + step;
    return test;
}

static void read_tests(struct puzzle *puzzle, uint32_t node, const struct formula *formula,
                       const struct clause *clause)
{
    if (clause->kind == CLAUSE_TEST)
        formula->tests[clause->tokens - formula->clause->tokens] = read_test(puzzle, node, clause);
    for (size_t i = 0; i < clause->part_count; i++)
        read_tests(puzzle, node, formula, &clause->parts[i]);
}

/* Returns what a test comes to, with the variables that are set so far. */
static enum truth judge(const struct clause *clause, void *context)
{
    const struct formula *const formula = context;
    const struct test *const test = &formula->tests[clause->tokens - formula->clause->tokens];
    const struct variable *const variable = test->variable;

    if (!variable)
        return test->number != 0 ? TRUTH_TRUE : TRUTH_FALSE;
    const unsigned place = variable->value < test->number   ? BELOW
                           : variable->value > test->number ? ABOVE
                                                            : EQUAL;
    const bool holds = test->when & (place | (variable->is_defined ? DEFINED : 0));
    return !variable->is_set ? TRUTH_UNKNOWN : holds ? TRUTH_TRUE : TRUTH_FALSE;
}

/* Tries all values from one variable on. True if that takes too long. */
static bool is_solvable(struct puzzle *puzzle, size_t from)
{
    for (size_t i = 0; i < puzzle->needs->count; i++)
        if (!puzzle->is_left_out[i] &&
            clause_truth(puzzle->formulas[i].clause, judge, &puzzle->formulas[i]) ==
                (puzzle->needs->items[i].holds ? TRUTH_FALSE : TRUTH_TRUE))
            return false;
    if (from == puzzle->variables.count || from == MOST_VARIABLES || ++puzzle->steps > MOST_STEPS)
        return true;
    struct variable *const variable = puzzle->variables.entries[from].value;
    bool is_solved = false;
    variable->is_set = true;
    for (size_t i = 0; i <= variable->value_count && !is_solved; i++) {
        variable->is_defined = i > 0;
        variable->value = i > 0 ? variable->values[i - 1] : 0;
        is_solved = is_solvable(puzzle, from + 1);
    }
    variable->is_set = false;
    return is_solved;
}

bool clash_find(struct guess *guess, struct needs *needs)
{
    struct puzzle puzzle = {guess, needs, mem_alloc(needs->count, sizeof *puzzle.formulas),
                            .is_left_out = mem_alloc(needs->count, sizeof(bool))};
    size_t kept = 0;

    for (size_t i = 0; i < needs->count; i++) {
        const struct clause *const clause = outline_clause(guess->outline, needs->items[i].node);
        puzzle.formulas[i] =
            (struct formula){clause, mem_alloc(clause->count + 1, sizeof(struct test))};
        read_tests(&puzzle, needs->items[i].node, &puzzle.formulas[i], clause);
    }
    const bool clashes = !is_solvable(&puzzle, 0);
    for (size_t i = 0; clashes && i < needs->count; i++) {
        puzzle.is_left_out[i] = true;
        puzzle.is_left_out[i] = !is_solvable(&puzzle, 0);
    }
    for (size_t i = 0; i < needs->count; i++) {
        free(puzzle.formulas[i].tests);
        if (!puzzle.is_left_out[i])
            needs->items[kept++] = needs->items[i];
    }
    needs->count = kept;
    for (size_t i = 0; i < puzzle.variables.count; i++)
        free(((struct variable *)puzzle.variables.entries[i].value)->values);
    map_free_all(&puzzle.variables);
    free(puzzle.formulas);
    free(puzzle.is_left_out);
    return clashes;
}
