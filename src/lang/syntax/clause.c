#include "lang/syntax/clause.h"

#include "base/mem.h"

#include <stdlib.h>

static struct clause parse(const struct token *tokens, size_t count, unsigned depth);

size_t clause_closing(const struct token *tokens, size_t count)
{
    size_t open = 0;

    for (size_t at = 0; at < count; at++) {
        open += lex_is(&tokens[at], "(") || lex_is(&tokens[at], "[");
        if (open > 0 && (lex_is(&tokens[at], ")") || lex_is(&tokens[at], "]")))
            open--;
        if (open == 0)
            return at;
    }
    return count;
}

/* Returns the index of the first token from at on that is one of the signs and is in no brackets,
 * or count. */
static size_t find_outside(const struct token *tokens, size_t count, size_t at, const char *signs)
{
    while (at < count && !lex_among(&tokens[at], signs))
        at += clause_closing(tokens + at, count - at) + 1;
    return at < count ? at : count;
}

/* Tells whether a ! before the tokens would apply to them all: X, F(x), defined X, (a + b). */
static bool is_one_operand(const struct token *tokens, size_t count)
{
    const size_t at = count > 1 && tokens->kind == TOKEN_NAME;

    return count > 0 && at + clause_closing(tokens + at, count - at) + 1 == count;
}

static bool split(struct clause *clause, const char *sign, unsigned depth)
{
    if (find_outside(clause->tokens, clause->count, 0, sign) == clause->count)
        return false;
    for (size_t first = 0, end; first <= clause->count; first = end + 1) {
        end = find_outside(clause->tokens, clause->count, first, sign);
        *MEM_APPEND(clause->parts, clause->part_count) =
            parse(clause->tokens + first, end - first, depth + 1);
    }
    return true;
}

static struct clause parse(const struct token *tokens, size_t count, unsigned depth)
{
    static const char looser[] = "? , = += -= *= /= %= &= |= ^= <<= >>=";
    struct clause clause = {CLAUSE_TEST, .tokens = tokens, .count = count};

    if (count < 2 || depth == CLAUSE_MOST_DEPTH || find_outside(tokens, count, 0, looser) < count)
        return clause;
    if (split(&clause, "||", depth)) {
        clause.kind = CLAUSE_ANY;
    } else if (split(&clause, "&&", depth)) {
        clause.kind = CLAUSE_ALL;
    } else if (lex_is(tokens, "!") && is_one_operand(tokens + 1, count - 1)) {
        clause.kind = CLAUSE_NOT;
        *MEM_APPEND(clause.parts, clause.part_count) = parse(tokens + 1, count - 1, depth + 1);
    } else if (lex_is(tokens, "(") && is_one_operand(tokens, count)) {
        return parse(tokens + 1, count - 2, depth + 1);
    }
    return clause;
}

struct clause clause_parse(const struct token *tokens, size_t count)
{
    return parse(tokens, count, 0);
}

enum truth clause_truth(const struct clause *clause,
                        enum truth (*judge)(const struct clause *test, void *context),
                        void *context)
{
    if (clause->kind == CLAUSE_TEST)
        return judge(clause, context);
    /* One part with the decisive outcome is enough for the other outcome to be out of reach. */
    const enum truth decisive = clause->kind == CLAUSE_ALL ? TRUTH_FALSE : TRUTH_TRUE;
    bool is_known = true;
    for (size_t i = 0; i < clause->part_count; i++) {
        const enum truth part = clause_truth(&clause->parts[i], judge, context);
        if (part == decisive)
            return clause->kind == CLAUSE_ANY ? TRUTH_TRUE : TRUTH_FALSE;
        is_known &= part != TRUTH_UNKNOWN;
    }
    return !is_known ? TRUTH_UNKNOWN : clause->kind == CLAUSE_ANY ? TRUTH_FALSE : TRUTH_TRUE;
}

bool clause_names(const struct clause *clause, const char *name)
{
    for (size_t i = 0; i < clause->count; i++)
        if (lex_is(&clause->tokens[i], name))
            return true;
    return false;
}

void clause_free(struct clause *clause)
{
    for (size_t i = 0; i < clause->part_count; i++)
        clause_free(&clause->parts[i]);
    free(clause->parts);
}
