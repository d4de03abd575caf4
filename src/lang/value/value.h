/* What a constant comes to, exactly as a unit's compiler computes it, or else nothing.
 *
 *     ((0x40000000U + 0x20000) + 0x3800)    0x40023800
 *     1 << 15                               32768, or -32768 where int has 16 bits
 *     "v" "1.2"                             "v1.2"
 *     1 / 0,  sizeof(struct s),  count      none */
#ifndef VALUE_VALUE_H
#define VALUE_VALUE_H

#include "lang/value/target.h"

/* The most brackets and operators that may be open at once. Past it, there is no value. */
enum { VALUE_MOST_DEPTH = 1000 };

struct value {
    enum { VALUE_NONE, VALUE_INTEGER, VALUE_STRING } kind;
    uint64_t bits; /* an integer, in two's complement if it is negative */
    char *text;    /* in the base in which it was written, or quoted; NULL for none */
    char *key;     /* the same for equal values however they were written; NULL for none */
};

/* Returns the value of some tokens of C, whose macros have been expanded. */
struct value value_of(struct value_target *target, const struct token *tokens, size_t count);
/* Returns the value of an #if's tokens after expansion. A name that is left counts as 0. */
struct value value_of_condition(struct value_target *target, const struct token *tokens,
                                size_t count);
/* Returns what a macro without parameters comes to at a moment of the target's trace; at the end,
 * for trace->macro_count. */
struct value value_of_macro(struct value_target *target, const char *name, uint32_t moment);
/* Frees a value. */
void value_free(struct value *value);

#endif
