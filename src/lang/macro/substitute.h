/* Makes the replacement for one call of a macro: its body, with the arguments put in. */
#ifndef MACRO_SUBSTITUTE_H
#define MACRO_SUBSTITUTE_H

#include "lang/macro/definition.h"
#include "lang/macro/expansion.h"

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

/* Returns the replacement, to free. Sets the white space that is left at its end. */
struct macro_tokens substitute(const struct substitution *call, struct macro_space *trailing);

#endif
