/* Holds an expansion against the compiler's result for the same text. */
#ifndef MACRO_CHECK_H
#define MACRO_CHECK_H

#include "lang/macro/expand.h"

/* Expands count tokens, taking the values of computed macros from what the compiler printed for
 * them. It is refused unless its result is just those tokens. Pragmas are left out of the
 * comparison, since a compiler drops some and rewrites others. */
struct macro_expansion macro_check(const struct macro_scope *scope, const struct token *tokens,
                                   size_t count, const struct token *printed, size_t printed_count);

#endif
