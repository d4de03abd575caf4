/* Expands macros as a compiler does, with the definitions of a trace, and tells each step. It only
 * explains: macro/check.h holds what it gives against what the compiler gave. */
#ifndef MACRO_EXPAND_H
#define MACRO_EXPAND_H

#include "lang/macro/expansion.h"

/* Where and how to expand. Only trace is needed. */
struct macro_scope {
    const struct trace *trace;
    uint32_t moment;
    const struct inclusion *inclusion; /* if set, the tokens' lines in it give the moment instead */
    bool is_condition;                 /* `defined X` becomes 1 or 0; other names are left */
    bool one_line;                     /* stop after the first newline that is in no call */
    /* If set, returns what a name is to mean, given what the trace has. Either may be NULL. */
    const struct macro *(*lookup)(const char *name, const struct macro *traced, void *context);
    void *context;
    /* If set, returns the value of a computed macro's call, such as __LINE__, to free; or NULL. */
    char *(*compute)(struct macro_tokens call, void *context);
    void *compute_context;
};

/* Expands count tokens. Comments, newlines and #pragma lines among them are passed over. */
struct macro_expansion macro_expand(const struct macro_scope *scope, const struct token *tokens,
                                    size_t count);
/* The same with no macro defined. Its result is the text as it stands before the first step. */
struct macro_expansion macro_expand_none(const struct trace *trace, const struct token *tokens,
                                         size_t count);

#endif
