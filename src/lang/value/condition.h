/* What a condition comes to once its macros are expanded. This only explains or predicts: which
 * branch is taken is the compiler's word. */
#ifndef VALUE_CONDITION_H
#define VALUE_CONDITION_H

#include "lang/macro/expand.h"
#include "lang/syntax/clause.h"
#include "lang/value/value.h"

/* Returns the value of some tokens of an expansion, as part of an #if or else of C code. */
struct value condition_value(struct value_target *target, struct macro_tokens tokens, bool is_if);
/* Returns whether an expanded #if holds. It is unknown with a __has_include or the like. */
enum truth condition_truth(struct value_target *target, const struct macro_expansion *expansion);
/* Returns whether a condition in C code always holds or never does; `0 && f()` never does. */
enum truth condition_code_truth(struct value_target *target, const struct token *tokens,
                                size_t count);
/* Returns an expanded #if with a number for each macro, such as "7 >= 9", to free. NULL if that
 * would not give the outcome that the compiler found. */
char *condition_text(struct value_target *target, const struct macro_expansion *expansion,
                     bool held);
/* Returns a number that tells expansions apart by their results. Names that are left all count as
 * 0, as they do in an #if. Those that make no sense, such as 01(X), all have one number. */
uint64_t condition_signature(const struct macro_expansion *expansion);
/* Returns the signature that a condition would have if a name were defined with another body. */
uint64_t condition_try(const struct macro_scope *scope, const struct token *tokens, size_t count,
                       const char *name, const char *body);

#endif
