/* A macro's definition, split into tokens. */
#ifndef MACRO_DEFINITION_H
#define MACRO_DEFINITION_H

#include "lang/macro/tokens.h"
#include "lang/macro/trace.h"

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

/* Returns the definition of a macro that has a body. */
struct definition *definition_parse(const struct macro *macro, struct dialect dialect);
/* Tells whether the body's token at that index is an operand of # or ##. */
bool definition_is_operand(const struct definition *definition, size_t at);
/* Frees a definition. */
void definition_free(struct definition *definition);

#endif
