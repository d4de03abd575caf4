/* C's integer arithmetic, for a machine with any sizes up to 64 bits. */
#ifndef VALUE_INTEGER_H
#define VALUE_INTEGER_H

#include <stdbool.h>
#include <stdint.h>

enum rank { RANK_BOOL, RANK_CHAR, RANK_SHORT, RANK_INT, RANK_LONG, RANK_LONG_LONG, RANK_COUNT };

struct integer_type {
    enum rank rank;
    bool is_unsigned;
};

struct machine {
    unsigned bits[RANK_COUNT];
    unsigned pointer_bits;
    bool char_is_unsigned;
    struct integer_type size_type;
};

/* How a number was written. Of two, the later one prevails. */
enum notation { NOTATION_DECIMAL, NOTATION_OCTAL, NOTATION_BINARY, NOTATION_HEX, NOTATION_BIG_HEX };

struct integer {
    uint64_t bits; /* with the sign extended, if its type has one */
    struct integer_type type;
    enum notation notation;
    bool undefined; /* C gives it no value, as for 1 / 0; it still has a type */
};

enum operation {
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_ADD,
    OP_SUBTRACT,
    OP_LEFT,
    OP_RIGHT,
    OP_LESS,
    OP_GREATER,
    OP_AT_MOST,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_BIT_AND,
    OP_BIT_XOR,
    OP_BIT_OR,
    OP_AND,
    OP_OR
};

/* Tells whether a number is below zero. */
bool integer_is_negative(struct integer number);
/* Returns the largest value of a type. */
uint64_t integer_most(const struct machine *machine, struct integer_type type);
/* Returns a number as a cast would make it. */
struct integer integer_convert(const struct machine *machine, struct integer number,
                               struct integer_type type);
/* Applies one of + - ~ ! to a number. */
struct integer integer_unary(const struct machine *machine, char sign, struct integer number);
/* Applies an operation to two numbers. */
struct integer integer_binary(const struct machine *machine, enum operation operation,
                              struct integer a, struct integer b);
/* Returns test ? a : b. */
struct integer integer_choose(const struct machine *machine, struct integer test, struct integer a,
                              struct integer b);
/* Returns a number in its notation, with no suffix, to free. */
char *integer_text(struct integer number);

#endif
