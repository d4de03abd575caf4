#include "lang/value/integer.h"

#include "base/buf.h"

#include <inttypes.h>

static const struct integer_type plain_int = {RANK_INT, false};

bool integer_is_negative(struct integer number)
{
    return !number.type.is_unsigned && (int64_t)number.bits < 0;
}

uint64_t integer_most(const struct machine *machine, struct integer_type type)
{
    return UINT64_MAX >> (64 - machine->bits[type.rank]) >> !type.is_unsigned;
}

struct integer integer_convert(const struct machine *machine, struct integer number,
                               struct integer_type type)
{
    const uint64_t mask = integer_most(machine, (struct integer_type){type.rank, true});

    number.type = type;
    number.bits = type.rank == RANK_BOOL ? number.bits != 0 : number.bits & mask;
    if (number.bits > integer_most(machine, type))
        number.bits |= ~mask;
    return number;
}

/* Nothing is computed in less than an int: an unsigned short becomes an int if that holds all of
 * its values, and an unsigned int if not. */
static struct integer promote(const struct machine *machine, struct integer number)
{
    if (number.type.rank < RANK_INT)
        number.type = (struct integer_type){RANK_INT, integer_most(machine, number.type) >
                                                          integer_most(machine, plain_int)};
    return number;
}

/* The usual arithmetic conversions: -1L < 1U is true only where long is wider than int. */
static void balance(const struct machine *machine, struct integer *a, struct integer *b)
{
    const struct integer_type x = promote(machine, *a).type, y = promote(machine, *b).type;
    struct integer_type common = x.rank > y.rank ? x : y;

    if (integer_most(machine, common) < integer_most(machine, x.rank > y.rank ? y : x))
        common.is_unsigned = true;
    *a = integer_convert(machine, *a, common);
    *b = integer_convert(machine, *b, common);
    a->notation = b->notation = a->notation > b->notation ? a->notation : b->notation;
}

static struct integer truth(bool holds, bool undefined)
{
    return (struct integer){.bits = holds, .type = plain_int, .undefined = undefined};
}

/* GCC and clang let a one be shifted into the sign, so 1 << 15 is -32768 in 16 bits. */
static struct integer shift(const struct machine *machine, enum operation operation,
                            struct integer a, struct integer count)
{
    const bool negative = integer_is_negative(a);
    const uint64_t magnitude = negative ? ~a.bits : a.bits;

    a.undefined |= count.undefined || count.bits >= machine->bits[a.type.rank];
    if (a.undefined)
        return a;
    if (operation == OP_RIGHT) {
        a.bits = negative ? ~(magnitude >> count.bits) : magnitude >> count.bits;
        return a;
    }
    const uint64_t room = integer_most(machine, (struct integer_type){a.type.rank, !negative});
    a.undefined = !a.type.is_unsigned && magnitude > room >> count.bits;
    a.bits <<= count.bits;
    return integer_convert(machine, a, a.type);
}

/* An unsigned result wraps around. A signed one that does not fit is undefined. */
static struct integer calculate(const struct machine *machine, enum operation operation,
                                struct integer a, struct integer b)
{
    const int64_t x = (int64_t)a.bits, y = (int64_t)b.bits;
    const int64_t least = -(int64_t)(integer_most(machine, a.type) & INT64_MAX) - 1;
    int64_t result = 0;
    bool overflows = false;

    if (operation == OP_ADD)
        overflows = __builtin_add_overflow(x, y, &result);
    else if (operation == OP_SUBTRACT)
        overflows = __builtin_sub_overflow(x, y, &result);
    else if (operation == OP_MULTIPLY)
        overflows = __builtin_mul_overflow(x, y, &result);
    else if (y == 0 || (!a.type.is_unsigned && x == least && y == -1))
        a.undefined = true;
    else if (a.type.is_unsigned)
        result = (int64_t)(operation == OP_DIVIDE ? a.bits / b.bits : a.bits % b.bits);
    else
        result = operation == OP_DIVIDE ? x / y : x % y;
    a.bits = (uint64_t)result;
    a = integer_convert(machine, a, a.type);
    a.undefined |= !a.type.is_unsigned && (overflows || a.bits != (uint64_t)result);
    return a;
}

static bool is_less(struct integer a, struct integer b)
{
    return a.type.is_unsigned ? a.bits < b.bits : (int64_t)a.bits < (int64_t)b.bits;
}

struct integer integer_binary(const struct machine *machine, enum operation operation,
                              struct integer a, struct integer b)
{
    if (operation == OP_AND || operation == OP_OR) {
        const struct integer last = (a.bits != 0) == (operation == OP_OR) ? a : b;
        return truth(last.bits != 0, a.undefined || last.undefined);
    }
    if (operation == OP_LEFT || operation == OP_RIGHT)
        return shift(machine, operation, promote(machine, a), b);
    balance(machine, &a, &b);
    a.undefined |= b.undefined;
    switch (operation) {
    case OP_LESS:
    case OP_AT_LEAST:
        return truth(is_less(a, b) == (operation == OP_LESS), a.undefined);
    case OP_GREATER:
    case OP_AT_MOST:
        return truth(is_less(b, a) == (operation == OP_GREATER), a.undefined);
    case OP_EQUAL:
    case OP_UNEQUAL:
        return truth((a.bits == b.bits) == (operation == OP_EQUAL), a.undefined);
    case OP_BIT_AND:
        a.bits &= b.bits;
        return a;
    case OP_BIT_XOR:
        a.bits ^= b.bits;
        return a;
    case OP_BIT_OR:
        a.bits |= b.bits;
        return a;
    default:
        return calculate(machine, operation, a, b);
    }
}

struct integer integer_unary(const struct machine *machine, char sign, struct integer number)
{
    number = promote(machine, number);
    if (sign == '!')
        return truth(number.bits == 0, number.undefined);
    if (sign == '-')
        return integer_binary(machine, OP_SUBTRACT, truth(false, false), number);
    number.bits = sign == '~' ? ~number.bits : number.bits;
    return integer_convert(machine, number, number.type);
}

struct integer integer_choose(const struct machine *machine, struct integer test, struct integer a,
                              struct integer b)
{
    const enum notation notation = test.bits ? a.notation : b.notation;

    balance(machine, &a, &b);
    struct integer chosen = test.bits ? a : b;
    chosen.notation = notation;
    chosen.undefined |= test.undefined;
    return chosen;
}

char *integer_text(struct integer number)
{
    const bool negative = integer_is_negative(number);
    const uint64_t magnitude = negative ? -number.bits : number.bits;
    struct buf text = {0};

    buf_add_text(&text, negative ? "-" : "");
    if (number.notation == NOTATION_BINARY) {
        buf_add_text(&text, "0b");
        for (int bit = 63 - __builtin_clzll(magnitude | 1); bit >= 0; bit--)
            buf_add_char(&text, magnitude >> bit & 1 ? '1' : '0');
    } else {
        buf_format(&text,
                   number.notation == NOTATION_DECIMAL ? "%" PRIu64
                   : number.notation == NOTATION_OCTAL ? "%#" PRIo64
                   : number.notation == NOTATION_HEX   ? "0x%" PRIx64
                                                       : "0x%" PRIX64,
                   magnitude);
    }
    return buf_take(&text);
}
