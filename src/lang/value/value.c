#include "lang/value/value.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/macro/expand.h"

#include <ctype.h>
#include <jansson.h>
#include <limits.h>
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

static const char escape_letters[] = "abfnrtv\\\"'?e";
static const char escape_bytes[] = "\a\b\f\n\r\t\v\\\"'?\033";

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

/* Returns 16 for a byte that is no digit. */
static unsigned digit_of(char byte)
{
    const int lower = tolower((unsigned char)byte);
    return isdigit(lower)    ? (unsigned)lower - '0'
           : isxdigit(lower) ? (unsigned)lower - 'a' + 10
                             : 16;
}

/* Returns what follows the digits, or NULL if there are none or they pass 64 bits. */
static const char *read_digits(const char *text, struct integer *number)
{
    const int mark = text[0] == '0' ? tolower((unsigned char)text[1]) : 0;
    const unsigned base = mark == 'x'                     ? 16
                          : mark == 'b'                   ? 2
                          : isdigit(mark) || mark == '\'' ? 8
                                                          : 10;
    const char *const first = text + (base == 16 || base == 2 ? 2 : 0), *at = first;

    number->notation = base == 16  ? NOTATION_HEX
                       : base == 8 ? NOTATION_OCTAL
                       : base == 2 ? NOTATION_BINARY
                                   : NOTATION_DECIMAL;
    for (; digit_of(*at) < base || *at == '\''; at++) {
        if (*at == '\'')
            continue;
        if (number->bits > (UINT64_MAX - digit_of(*at)) / base)
            return NULL;
        number->bits = number->bits * base + digit_of(*at);
        if (isupper((unsigned char)*at))
            number->notation = NOTATION_BIG_HEX;
    }
    return at > first ? at : NULL;
}

/* Reads the least type that a suffix allows. */
static bool read_suffix(const char *suffix, struct integer_type *type)
{
    const bool leads = tolower((unsigned char)*suffix) == 'u';
    const char *const ells = suffix + leads;
    const size_t count = strspn(ells, *ells == 'l' ? "l" : "L");
    const bool trails = !leads && tolower((unsigned char)ells[count]) == 'u';

    type->rank = count == 0 ? RANK_INT : count == 1 ? RANK_LONG : RANK_LONG_LONG;
    type->is_unsigned = leads || trails;
    return count <= 2 && !ells[count + trails];
}

/* Reads an integer, and gives it the first type that holds it. In C90, one in decimal that is too
 * large for a long is refused, since compilers differ on it. */
static struct integer read_number(struct parser *parser, const struct token *token)
{
    const bool is_c90 = parser->target->is_c90 && !parser->is_condition;
    char *const text = lex_spelling(token);
    struct integer number = {0};
    const char *const suffix = read_digits(text, &number);
    const bool well_formed = suffix && read_suffix(suffix, &number.type);
    const bool decimal = number.notation == NOTATION_DECIMAL;

    free(text);
    for (struct integer_type *type = &number.type; well_formed; type->rank++) {
        if (number.bits <= integer_most(parser->machine, *type))
            return number;
        if (!decimal &&
            number.bits <= integer_most(parser->machine, (struct integer_type){type->rank, true})) {
            type->is_unsigned = true;
            return number;
        }
        if (type->rank == RANK_LONG_LONG ||
            (type->rank == RANK_LONG && is_c90 && decimal && !type->is_unsigned))
            break;
    }
    return fail(parser);
}

/* Reads what follows a backslash, and returns what follows that; NULL unless it gives one byte. */
static const char *read_escape(const char *at, struct buf *bytes)
{
    const char *const letter = *at ? strchr(escape_letters, *at) : NULL;
    const unsigned base = *at == 'x' ? 16 : 8;
    const char *const first = at + (base == 16);
    unsigned code = 0;

    if (letter) {
        buf_add_char(bytes, escape_bytes[letter - escape_letters]);
        return at + 1;
    }
    for (at = first; digit_of(*at) < base && code <= UCHAR_MAX && (base == 16 || at < first + 3);)
        code = code * base + digit_of(*at++);
    buf_add_char(bytes, (char)code);
    return at > first && code <= UCHAR_MAX ? at : NULL;
}

static bool is_ascii(const char *text)
{
    while (*text && isascii((unsigned char)*text))
        text++;
    return !*text;
}

/* Appends the bytes of a literal that has that quote after a prefix of that length; false for
 * anything else. A character's value is known only if it is written in ASCII. */
static bool unquote(const struct token *token, size_t prefix, char quote, struct buf *bytes)
{
    char *const text = lex_spelling(token);
    const char *at =
        text[prefix] == quote && (quote == '"' || is_ascii(text)) ? text + prefix + 1 : NULL;

    while (at && *at && *at != quote) {
        if (*at == '\\')
            at = read_escape(at + 1, bytes);
        else
            buf_add_char(bytes, *at++);
    }
    const bool is_closed = at && *at == quote;
    free(text);
    return is_closed;
}

/* Reads a character constant without a prefix, such as '\n' or 'AB'. */
static struct integer plain_character(struct parser *parser, const struct token *token)
{
    const struct machine *const machine = parser->machine;
    const struct integer_type plain_char = {RANK_CHAR, machine->char_is_unsigned};
    struct integer number = {0};
    struct buf bytes = {0};
    const bool known = unquote(token, 0, '\'', &bytes) && bytes.length > 0 &&
                       bytes.length * machine->bits[RANK_CHAR] <= machine->bits[RANK_INT];

    for (size_t i = 0; known && i < bytes.length; i++)
        number.bits = number.bits << machine->bits[RANK_CHAR] | (unsigned char)bytes.data[i];
    if (bytes.length == 1)
        number = integer_convert(machine, number, plain_char);
    number = integer_convert(machine, number, (struct integer_type){RANK_INT, false});
    number.type.is_unsigned = parser->is_condition && machine->char_is_unsigned;
    buf_free(&bytes);
    return known ? number : fail(parser);
}

/* Reads one with a prefix of one letter, if its code is below 256. In an #if, it keeps the sign of
 * its type: L'\0' - 1 > 0 asks for wchar_t's. */
static struct integer wide_character(struct parser *parser, const struct token *token)
{
    struct integer number = {0};
    struct buf bytes = {0};
    const bool known = unquote(token, 1, '\'', &bytes) && bytes.length == 1 &&
                       value_wide_type(parser->target, token->text[0], &number.type);

    number.bits = known ? (unsigned char)bytes.data[0] : 0;
    if (parser->is_condition)
        number.type.rank = RANK_INT;
    buf_free(&bytes);
    return known ? number : fail(parser);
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
           unquote(parser->at, text_after(parser->at->text, "u8") ? 2 : 0, '"', bytes))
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

static struct integer parse_word(struct parser *parser)
{
    const struct value_target *const target = parser->target;
    const struct token *const token = parser->at++;
    struct integer number = {.type = {RANK_INT, false}};

    if (token->kind == TOKEN_NUMBER)
        return read_number(parser, token);
    if (parser->is_assembly || (token->kind == TOKEN_LITERAL && !target->knows_ascii))
        return fail(parser);
    if (token->kind == TOKEN_LITERAL)
        return strchr("LuU", token->text[0]) ? wide_character(parser, token)
                                             : plain_character(parser, token);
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

/* Returns bytes as a string literal, to free. Those past ASCII stay as they are if they are UTF-8.
 */
static char *quote_bytes(const struct buf *bytes)
{
    json_t *const utf8 = json_stringn(bytes->data, bytes->length);
    struct buf text = {0};

    buf_add_char(&text, '"');
    for (size_t i = 0; i < bytes->length; i++) {
        const unsigned char byte = (unsigned char)bytes->data[i];
        const char *const escape = byte ? strchr(escape_bytes, byte) : NULL;
        if (escape && !strchr("'?\033", byte))
            buf_format(&text, "\\%c", escape_letters[escape - escape_bytes]);
        else if (isascii(byte) ? isprint(byte) : utf8 != NULL)
            buf_add_char(&text, (char)byte);
        else
            buf_format(&text, "\\%03o", byte);
    }
    buf_add_char(&text, '"');
    json_decref(utf8);
    return buf_take(&text);
}

static struct value string_value(struct parser parser)
{
    struct value value = {0};
    struct buf bytes = {0};

    parse_strings(&parser, &bytes);
    if (!parser.failed && parser.at == parser.end)
        value = (struct value){
            .kind = VALUE_STRING, .text = quote_bytes(&bytes), .key = quote_bytes(&bytes)};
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
