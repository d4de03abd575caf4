/* What a unit's compiler takes the integer types to be, as told by its own macros. */
#ifndef VALUE_TARGET_H
#define VALUE_TARGET_H

#include "base/map.h"
#include "lang/macro/trace.h"
#include "lang/value/integer.h"

enum { VALUE_MOST_MACHINES = 4 };

struct value_target {
    const struct trace *trace;
    /* One, unless the compiler does not tell its sizes. Then these are the usual kinds, and a
     * constant has a value only if it is the same on all of them. */
    struct machine machines[VALUE_MOST_MACHINES];
    size_t machine_count;
    bool is_c90;
    bool knows_true;  /* true and false are keywords */
    bool knows_ascii; /* no option changes the character set */
    /* Filled on first need: from a name to the words that it stands for, or to NULL. */
    struct map typedefs;
    bool has_typedefs;
};

/* Prepares to give values for a trace, which must outlast it. */
void value_open_target(struct value_target *target, const struct trace *trace);
/* Reads the name of an integer type, such as "unsigned long" or "uint8_t", from the first of some
 * tokens. Returns how many it takes up, or 0 if there is none. */
size_t value_read_type(struct value_target *target, const struct machine *machine,
                       const struct token *tokens, size_t count, struct integer_type *type);
/* Finds the type of a character with the prefix L, u or U; false if the compiler does not tell. */
bool value_wide_type(struct value_target *target, char prefix, struct integer_type *type);
/* Frees what was learnt. */
void value_close_target(struct value_target *target);

#endif
