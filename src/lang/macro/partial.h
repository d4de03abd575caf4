/* Expands some of a text's macros and leaves the others, so that it stays the same program. */
#ifndef MACRO_PARTIAL_H
#define MACRO_PARTIAL_H

#include "lang/macro/expand.h"

/* Which calls to open, that is, to replace by their macros' bodies. {0} opens all. */
struct macro_policy {
    struct strvec keep; /* globs of the names to leave */
    struct strvec only; /* if there are any, globs of the names to open */
    bool has_depth;
    unsigned depth; /* how many levels to open */
};

/* Tells whether a policy leaves any call as written. */
bool macro_is_partial(const struct macro_policy *policy);
/* Returns an expansion that has only a result: the tokens that `whole` was made from, opened as far
 * as the policy asks and as is possible. Those that stand where they stood have MACRO_NONE as their
 * step. It may be refused as too big. With a depth of 1 this opens each call once, in place, and
 * can be done again to the result. */
struct macro_expansion macro_partial(const struct macro_scope *scope,
                                     const struct macro_policy *policy, const struct token *tokens,
                                     const struct macro_expansion *whole);

#endif
