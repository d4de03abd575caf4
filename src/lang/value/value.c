#include "lang/value/value.h"

#include "base/mem.h"
#include "lang/macro/expand.h"
#include "lang/value/literal.h"

#include <stdlib.h>
#include <string.h>

/* A higher level binds more tightly. GNU as has levels of its own, and for the operators that have
 * none here it gives other results than C does. */
static const struct {
    const char *sign;
    enum operation operation;
    int level, assembler_level;
} operators[] = {
    {"*", OP_MULTIPLY, 10, 3}, {"/", OP_DIVIDE, 10, 3},   {"%", OP_REMAINDER, 10, 3},
    {"+", OP_ADD, 9, 1},       {"-", OP_SUBTRACT, 9, 1},  {"<<", OP_LEFT, 8, 3},
    {">>", OP_RIGHT, 8, 3},    {"<", OP_LESS, 7, 0},      {">", OP_GREATER, 7, 0},
    {"<=", OP_AT_MOST, 7, 0},  {">=", OP_AT_LEAST, 7, 0}, {"==", OP_EQUAL, 6, 0},
    {"!=", OP_UNEQUAL, 6, 0},  {"&", OP_BIT_AND, 5, 2},   {"^", OP_BIT_XOR, 4, 2},
    {"|", OP_BIT_OR, 3, 2},    {"&&", OP_AND, 2, 0},      {"||", OP_OR, 1, 0},
};

struct parser {
    struct value_target *target;
    const struct machine *machine;
    bool is_condition;
    bool is_assembly, has_assembler_levels;
    const struct token *at, *end;
    unsigned depth;
    bool failed; /* it is no constant that we know */
};

static struct integer parse_choice(struct parser *parser);

static struct integer fail(struct parser *parser)
{
    parser->failed = true;
    parser->at = parser->end;
    return (struct integer){.type = {RANK_INT, false}};
}

static bool accept(struct parser *parser, const char *text)
{
    const bool found = parser->at < parser->end && lex_is(parser->at, text);

    parser->at += found;
    return found;
}

static void expect(struct parser *parser, const char *text)
{
    if (!accept(parser, text))
        fail(parser);
}

static bool accept_type(struct parser *parser, struct integer_type *type)
{
    const size_t length = parser->is_condition || parser->is_assembly
                              ? 0
                              : value_read_type(parser->target, parser->machine, parser->at,
                                                (size_t)(parser->end - parser->at), type);

    parser->at += length;
    return length > 0;
}

/* Reads strings that stand side by side, in any number of brackets. */
static void parse_strings(struct parser *parser, struct buf *bytes)
{
    size_t open = 0;

    buf_add_text(bytes, "");
    while (accept(parser, "("))
        open++;
    const struct token *const first = parser->at;
    while (parser->at < parser->end && parser->at->kind == TOKEN_LITERAL &&
           literal_string(parser->at, bytes))
        parser->at++;
    if (parser->at == first)
        fail(parser);
    while (open-- > 0)
        expect(parser, ")");
}

/* Knows the size of an integer type, of a pointer to one or to void, and of a string. */
static struct integer parse_sizeof(struct parser *parser)
{
    const struct machine *const machine = parser->machine;
    const struct token *const start = parser->at;
    struct integer size = {.type = machine->size_type};
    struct integer_type type = {RANK_CHAR, false};

    if (accept(parser, "(") && (accept(parser, "void") || accept_type(parser, &type))) {
        unsigned bits = machine->bits[type.rank == RANK_BOOL ? RANK_CHAR : type.rank];
        while (accept(parser, "*"))
            bits = machine->pointer_bits;
        expect(parser, ")");
        size.bits = bits / machine->bits[RANK_CHAR];
        return size;
    }
    struct buf bytes = {0};
    parser->at = start;
    parse_strings(parser, &bytes);
    size.bits = bytes.length + 1;
    buf_free(&bytes);
    return parser->target->knows_ascii ? size : fail(parser);
}

/* In an #if, a wide character keeps the sign of its type: L'\0' - 1 > 0 asks for wchar_t's. */
static struct integer wide_character(struct parser *parser, const struct token *token)
{
    struct integer number = {0};

    if (!parser->target->knows_ascii || !literal_wide_character(token, &number.bits) ||
        !value_wide_type(parser->target, token->text[0], &number.type))
        return fail(parser);
    if (parser->is_condition)
        number.type.rank = RANK_INT;
    return number;
}

static struct integer parse_word(struct parser *parser)
{
    const struct value_target *const target = parser->target;
    const struct token *const token = parser->at++;
    struct integer number = {.type = {RANK_INT, false}};

    if (token->kind == TOKEN_NUMBER) {
        const bool is_c90 = target->is_c90 && !parser->is_condition;
        return literal_number(parser->machine, is_c90, token, &number) ? number : fail(parser);
    }
    if (parser->is_assembly)
        return fail(parser);
    if (token->kind == TOKEN_LITERAL && strchr("LuU", token->text[0]))
        return wide_character(parser, token);
    if (token->kind == TOKEN_LITERAL) {
        if (!target->knows_ascii || !literal_character(parser->machine, token, &number))
            return fail(parser);
        number.type.is_unsigned = parser->is_condition && parser->machine->char_is_unsigned;
        return number;
    }
    if (target->knows_true && (lex_is(token, "true") || lex_is(token, "false"))) {
        number.bits = lex_is(token, "true");
        return number;
    }
    if (parser->is_condition)
        return token->kind == TOKEN_NAME ? number : fail(parser);
    return lex_is(token, "sizeof") ? parse_sizeof(parser) : fail(parser);
}

static struct integer parse_unary(struct parser *parser)
{
    struct integer_type type;
    struct integer number;

    if (parser->at == parser->end || parser->depth >= VALUE_MOST_DEPTH)
        return fail(parser);
    const char sign = parser->at->text[0];
    parser->depth++;
    if (accept(parser, "+") || accept(parser, "-") || accept(parser, "~") || accept(parser, "!")) {
        number = integer_unary(parser->machine, sign, parse_unary(parser));
    } else if (!accept(parser, "(")) {
        number = parse_word(parser);
    } else if (accept_type(parser, &type)) {
        expect(parser, ")");
        number = integer_convert(parser->machine, parse_unary(parser), type);
    } else {
        number = parse_choice(parser);
        expect(parser, ")");
    }
    parser->depth--;
    return number;
}

static int level_of(const struct parser *parser, size_t index)
{
    return parser->has_assembler_levels ? operators[index].assembler_level : operators[index].level;
}

/* Reads operands that are joined by operators of that level or above. */
static struct integer parse_binary(struct parser *parser, int level)
{
    struct integer left = parse_unary(parser);

    for (;;) {
        size_t i = 0;
        while (i < COUNT_OF(operators) &&
               (level_of(parser, i) < level || !accept(parser, operators[i].sign)))
            i++;
        if (i == COUNT_OF(operators))
            return left;
        const enum operation operation = operators[i].operation;
        const struct integer right = parse_binary(parser, level_of(parser, i) + 1);
        /* An assembler has no types, so these go their own way where the top bit is set. */
        if (parser->is_assembly && (left.bits | right.bits) > INT64_MAX &&
            (operation == OP_RIGHT || operation == OP_DIVIDE || operation == OP_REMAINDER))
            return fail(parser);
        left = integer_binary(parser->machine, operation, left, right);
    }
}

static struct integer parse_choice(struct parser *parser)
{
    const struct integer test = parse_binary(parser, 1);

    if (parser->is_assembly || !accept(parser, "?"))
        return test;
    parser->depth++;
    const struct integer a = parse_choice(parser);
    expect(parser, ":");
    const struct integer b = parse_choice(parser);
    parser->depth--;
    return integer_choose(parser->machine, test, a, b);
}

/* Gives the number on which all of the target's machines agree. */
static bool compute(struct parser start, struct integer *agreed)
{
    for (size_t i = 0; i < start.target->machine_count; i++) {
        struct machine machine = start.target->machines[i];
        struct parser parser = start;
        /* In an #if, everything is as wide as intmax_t, and so it is to an assembler. */
        for (enum rank rank = RANK_INT;
             (start.is_condition || start.is_assembly) && rank < RANK_COUNT; rank++)
            machine.bits[rank] = machine.bits[RANK_LONG_LONG];
        parser.machine = &machine;
        const struct integer number = parse_choice(&parser);
        if (parser.failed || parser.at < parser.end || number.undefined)
            return false;
        if (i > 0 && (number.bits != agreed->bits ||
                      integer_is_negative(number) != integer_is_negative(*agreed)))
            return false;
        *agreed = number;
    }
    return true;
}

static struct value integer_value(struct parser start)
{
    struct integer number = {0}, other = {0};

    if (!compute(start, &number))
        return (struct value){0};
    /* Assemblers differ, so a value must be the same by C's levels and by those of GNU as. */
    start.has_assembler_levels = start.is_assembly;
    if (start.is_assembly && (!compute(start, &other) || other.bits != number.bits))
        return (struct value){0};
    struct value value = {.kind = VALUE_INTEGER, .bits = number.bits, .text = integer_text(number)};
    number.notation = NOTATION_DECIMAL;
    value.key = integer_text(number);
    return value;
}

static struct value string_value(struct parser parser)
{
    struct value value = {0};
    struct buf bytes = {0};

    parse_strings(&parser, &bytes);
    if (!parser.failed && parser.at == parser.end)
        value = (struct value){
            .kind = VALUE_STRING, .text = literal_quote(&bytes), .key = literal_quote(&bytes)};
    buf_free(&bytes);
    return value;
}

struct value value_of(struct value_target *target, const struct token *tokens, size_t count)
{
    if (count == 0)
        return (struct value){0};
    const struct parser start = {.target = target,
                                 .is_assembly = target->trace->dialect.assembler,
                                 .at = tokens,
                                 .end = tokens + count};
    const struct value value = integer_value(start);
    return value.kind == VALUE_NONE ? string_value(start) : value;
}

struct value value_of_condition(struct value_target *target, const struct token *tokens,
                                size_t count)
{
    if (count == 0)
        return (struct value){0};
    return integer_value((struct parser){
        .target = target, .is_condition = true, .at = tokens, .end = tokens + count});
}

struct value value_of_macro(struct value_target *target, const char *name, uint32_t moment)
{
    const struct token call = {.text = name, .length = (uint32_t)strlen(name), .kind = TOKEN_NAME};
    struct macro_expansion expansion =
        macro_expand(&(struct macro_scope){.trace = target->trace, .moment = moment}, &call, 1);
    struct value value = {0};

    if (!expansion.refusal && expansion.unknown == 0 && expansion.step_count > 0) {
        struct token *const tokens = macro_plain(expansion.result);
        value = value_of(target, tokens, expansion.result.count);
        free(tokens);
    }
    macro_free(&expansion);
    return value;
}

void value_free(struct value *value)
{
    free(value->text);
    free(value->key);
    *value = (struct value){0};
}
