/* A macro's body as tokens, and the replacement that it gives once a call's arguments are put in.
 */
#ifndef MACRO_SUBSTITUTE_H
#define MACRO_SUBSTITUTE_H

#include "lang/macro/expansion.h"

struct parameter {
    struct token name; /* __VA_ARGS__ for a bare ... */
    bool is_expanded;  /* the body needs its argument with the macros in it expanded */
};

struct body_token {
    struct token token;
    enum body_role {
        BODY_PLAIN,
        BODY_PARAMETER,
        BODY_STRINGIFY,
        BODY_PASTE,
        BODY_OPTION,
        BODY_OPTION_END
    } role;
    uint32_t index; /* of the parameter; for __VA_OPT__ and its ), of the other in the body */
};

struct definition {
    const struct macro *macro;
    struct parameter *parameters;
    size_t parameter_count;
    bool is_variadic; /* the last parameter takes all the arguments that are left */
    struct body_token *body;
    size_t length;
    bool is_open; /* its replacement is being scanned */
};

struct substitution {
    const struct definition *definition;
    const struct macro_argument *arguments; /* one for each parameter */
    struct dialect dialect;
    struct macro_token name;           /* the call's first token */
    struct macro_expansion *expansion; /* gets the notes, and holds the new tokens' text */
    uint32_t step;
    /* If set: for each parameter's place in the body, what to put for the expanded argument. */
    const struct macro_tokens *instead;
};

/* Returns the definition of a macro that has a body. */
struct definition *definition_parse(const struct macro *macro, struct dialect dialect);
/* Tells whether the body's token at that index is an operand of # or ##. */
bool definition_is_operand(const struct definition *definition, size_t at);
/* Frees a definition. */
void definition_free(struct definition *definition);
/* Returns the replacement, to free. Sets the white space that is left at its end. */
struct macro_tokens substitute(const struct substitution *call, struct macro_space *trailing);

#endif
