/* Reads numbers, characters and strings as they are written in C. */
#ifndef VALUE_LITERAL_H
#define VALUE_LITERAL_H

#include "base/buf.h"
#include "lang/syntax/lex.h"
#include "lang/value/integer.h"

/* Reads an integer, and gives it the first type that holds it; false for any other number. In
 * C90, one in decimal that is too large for a long is refused, since compilers differ on it. */
bool literal_number(const struct machine *machine, bool is_c90, const struct token *token,
                    struct integer *number);
/* Reads a character constant without a prefix, such as '\n' or 'AB'; false for anything else. */
bool literal_character(const struct machine *machine, const struct token *token,
                       struct integer *number);
/* Reads one with a prefix of one letter, such as L'\0', if its code is below 256. */
bool literal_wide_character(const struct token *token, uint64_t *code);
/* Appends the bytes of a string without a prefix, or with u8; false for anything else. */
bool literal_string(const struct token *token, struct buf *bytes);
/* Returns bytes as a string literal, to free. Those past ASCII stay as they are if they are UTF-8.
 */
char *literal_quote(const struct buf *bytes);

#endif
