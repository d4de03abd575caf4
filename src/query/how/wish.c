#include "query/how/wish.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/why/leads.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WISHES = 3, MOST_NUMBERS = 8, SMALL_NUMBERS = 32, MOST_UNITS = 100 };

struct trial {
    struct viewpoint viewpoint;
    const struct clause *test;
    enum truth wanted;
    const char *name;
    struct map tried;
    struct strvec found;
    const struct needs *goal; /* if set, a value must suit all its tests of the macro */
};

/* The tests of other macros may yet go either way. */
static enum truth own_truth(const struct clause *test, void *context)
{
    const struct viewpoint *const viewpoint = context;

    return clause_names(test, viewpoint->trial->name) ? guess_truth(*viewpoint, test)
                                                      : TRUTH_UNKNOWN;
}

static bool turns(const struct trial *trial, const char *body)
{
    const struct macro macro = {.name = trial->name, .parameters = "", .body = body};
    struct viewpoint viewpoint = trial->viewpoint;

    viewpoint.trial = &macro;
    bool does = guess_truth(viewpoint, trial->test) == trial->wanted;
    for (size_t i = 0; does && trial->goal && i < trial->goal->count; i++) {
        const struct need need = trial->goal->items[i];
        viewpoint.node = need.node;
        does = clause_truth(outline_clause(viewpoint.guess->outline, need.node), own_truth,
                            &viewpoint) != (need.holds ? TRUTH_FALSE : TRUTH_TRUE);
    }
    return does;
}

/* Takes over the body. */
static void try_body(struct trial *trial, char *body)
{
    if (trial->found.count < MOST_WISHES && map_add(&trial->tried, body) && turns(trial, body))
        strvec_add(&trial->found, body);
    free(body);
}

static void try_number(struct trial *trial, uint64_t number)
{
    try_body(trial, mem_format("%" PRId64, (int64_t)number));
}

/* BOARD == BOARD_B is best met by BOARD_B itself, and not by its number. */
static void try_other_side(struct trial *trial)
{
    const struct token *const tokens = trial->test->tokens;

    if (trial->test->count != 3 || !lex_is(&tokens[1], "=="))
        return;
    char *const other = lex_spelling(&tokens[lex_is(&tokens[0], trial->name) ? 2 : 0]);
    const struct macro *const macro =
        guess_meaning(trial->viewpoint.guess, other, trial->viewpoint.node).macro;
    if (macro && macro->body &&
        (lex_is(&tokens[0], trial->name) || lex_is(&tokens[2], trial->name)))
        try_body(trial, other);
    else
        free(other);
}

/* If SIZE is 8 here and 4 for another target, then 4 is a better answer to SIZE != 8 than 9 is. */
static void try_other_units(struct trial *trial)
{
    const struct config *const config = trial->viewpoint.guess->outline->trace->unit->config;
    const size_t stride = config->unit_count / MOST_UNITS + 1;

    for (size_t i = 0; i < config->unit_count; i += stride) {
        const char *const flag = leads_flag(&config->units[i], trial->name);
        if (flag && flag[strlen(trial->name)] == '=')
            try_body(trial, mem_strdup(flag + strlen(trial->name) + 1));
    }
}

/* Adds an expansion's numbers to that many, up to MOST_NUMBERS, and returns the new count. It tries
 * each as it is written. */
static size_t try_written(struct trial *trial, struct macro_tokens result, uint64_t *numbers,
                          size_t count)
{
    for (size_t i = 0; i < result.count && count < MOST_NUMBERS; i++) {
        struct value value = {0};
        if (result.items[i].token.kind != TOKEN_NAME)
            value = condition_value(&trial->viewpoint.guess->target, macro_slice(result, i, i + 1),
                                    true);
        if (value.text) {
            numbers[count++] = value.bits;
            try_body(trial, mem_strdup(value.text));
        }
        value_free(&value);
    }
    return count;
}

/* If CHIP is a, and was pasted into CHIP_a_PINS, the names like CHIP_b_PINS show what else it
 * can be. */
static void try_siblings(struct trial *trial, const char *pasted, const char *piece)
{
    const struct map *const names = &trial->viewpoint.guess->outline->changes;
    const char *const at = *piece ? strstr(pasted, piece) : NULL;
    const size_t head = at ? (size_t)(at - pasted) : 0;

    for (size_t i = 0; at && i < names->count; i++) {
        const char *const name = names->entries[i].key, *const tail = at + strlen(piece);
        if (strlen(name) > head + strlen(tail) && strncmp(name, pasted, head) == 0 &&
            text_ends(name, tail) && (head > 0 || *tail))
            try_body(trial, mem_strndup(name + head, strlen(name) - head - strlen(tail)));
    }
}

/* For tests with arithmetic, such as X * 4 == 64 or X >> 8 == 3. */
static void try_harder(struct trial *trial, const uint64_t *numbers, size_t count)
{
    for (uint64_t number = 2; number <= SMALL_NUMBERS; number++)
        try_number(trial, number);
    for (size_t i = 0; i < count * count; i++) {
        const uint64_t a = numbers[i / count], b = numbers[i % count];
        const uint64_t made[] = {a + b,         a - b,         a * b, a ^ b,
                                 b ? a / b : 0, a << (b & 63), -a,    -a - 1};
        for (size_t m = 0; m < COUNT_OF(made); m++)
            try_number(trial, made[m]);
    }
    for (unsigned bit = 6; bit < 32; bit++)
        try_number(trial, UINT64_C(1) << bit);
}

/* Where each value so far would spoil another test of the name, as in `X & 4` around `X & 16`, or
 * in `X % 12 == 0 && X > 40`, looks for one that suits them all. */
static void try_together(struct trial *trial, const struct needs *goal)
{
    struct trial joint = {trial->viewpoint, trial->test, trial->wanted, trial->name, .goal = goal};
    uint64_t numbers[MOST_NUMBERS], bits = 0;
    size_t count = 0;

    for (size_t i = 0; i < trial->found.count; i++)
        try_body(&joint, mem_strdup(trial->found.items[i]));
    for (size_t i = 0; i < goal->count && joint.found.count == 0; i++) {
        struct viewpoint viewpoint = {trial->viewpoint.guess, .node = goal->items[i].node};
        const struct clause *const clause =
            outline_clause(viewpoint.guess->outline, viewpoint.node);
        if (!clause_names(clause, trial->name))
            continue;
        const struct macro_scope scope = guess_scope(&viewpoint);
        struct macro_expansion expansion = macro_expand(&scope, clause->tokens, clause->count);
        count = try_written(&joint, expansion.result, numbers, count);
        macro_free(&expansion);
    }
    for (size_t i = 0; i < 2 * count; i++)
        try_number(&joint, i < count ? numbers[i] + 1 : numbers[i - count] - 1);
    for (unsigned set = 1; set < 1U << count && joint.found.count == 0; set++, bits = 0) {
        for (size_t i = 0; i < count; i++)
            bits |= set >> i & 1 ? numbers[i] : 0;
        try_number(&joint, bits);
    }
    for (size_t i = 0; i < count * count && joint.found.count == 0; i++) {
        const uint64_t step = numbers[i % count], bound = numbers[i / count];
        for (uint64_t extra = 0; step > 0 && extra <= count; extra++)
            try_number(&joint, (bound / step + 1) * step + (extra ? numbers[extra - 1] : 0));
    }
    if (joint.found.count == 0 && count > 0)
        try_harder(&joint, numbers, count);
    if (joint.found.count > 0 && !strvec_has(&trial->found, joint.found.items[0]))
        strvec_add(&trial->found, joint.found.items[0]);
    strvec_free(&joint.found);
    map_free(&joint.tried);
}

static void try_values(struct trial *trial, const struct macro_expansion *expansion,
                       const struct macro_name *name, const struct needs *goal)
{
    const struct macro_scope scope = guess_scope(&trial->viewpoint);
    const struct clause *const test = trial->test;
    const char *const body = name->macro ? name->macro->body : NULL;
    const uint64_t with_zero = condition_try(&scope, test->tokens, test->count, name->name, "0");
    const bool is_number =
        with_zero != condition_try(&scope, test->tokens, test->count, name->name, "1");
    uint64_t numbers[MOST_NUMBERS];

    for (size_t i = 0; !is_number && i < expansion->name_count; i++)
        if (expansion->names[i].pasted && (body || name->made_by != MACRO_NONE))
            try_siblings(trial, expansion->names[i].name, body ? body : name->name);
    if (!is_number)
        return;
    try_other_side(trial);
    if (name->macro && name->macro->origin.kind == ORIGIN_COMMAND_LINE)
        try_other_units(trial);
    /* A limit such as __INT_MAX__ should be one that some machine has. */
    for (unsigned bits = 16; bits <= 64 && text_ends(name->name, "_MAX__"); bits *= 2)
        try_number(trial, UINT64_MAX >> (65 - bits));
    const size_t count = try_written(trial, expansion->result, numbers, 0);
    for (size_t i = 0; i < count; i++) {
        try_number(trial, numbers[i] + 1);
        try_number(trial, numbers[i] - 1);
    }
    try_number(trial, 1);
    try_number(trial, 0);
    if (trial->found.count == 0)
        try_harder(trial, numbers, count);
    if (trial->found.count > 0)
        try_together(trial, goal);
    if (trial->found.count == 0)
        strvec_add(&trial->found, body && text_is(body, "1") ? "0" : "1");
}

struct strvec wish_find(struct viewpoint viewpoint, const struct clause *test, bool holds,
                        const struct macro_expansion *expansion, const struct macro_name *name,
                        const struct needs *goal)
{
    struct trial trial = {viewpoint, test, holds ? TRUTH_TRUE : TRUTH_FALSE, .name = name->name};
    const bool is_defined = name->macro && name->macro->body;

    if (is_defined ? name->expanded && !*name->macro->parameters && !name->macro->computed
                   : !name->tested)
        try_values(&trial, expansion, name, goal);
    map_free(&trial.tried);
    return trial.found;
}
