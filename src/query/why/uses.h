/* The macros that an expansion went through, and which of them mattered. In
 *
 *     #if IS_ENABLED(CONFIG_USB)
 *
 * CONFIG_USB matters, and the macros that IS_ENABLED is built of are *helpers*. Like the lists,
 * this is found by expanding: a name matters if another value for it gives another result. */
#ifndef WHY_USES_H
#define WHY_USES_H

#include "lang/macro/expand.h"
#include "lang/value/value.h"
#include "query/why/leads.h"

struct use {
    char *name;
    char *parameters, *body; /* as in struct macro; body is NULL if it is undefined */
    struct origin origin;    /* its name is NULL if the macro never was defined */
    unsigned depth;          /* 0 if the tokens name it themselves */
    bool pasted;             /* its name is not written, but formed by ## */
    bool is_helper;
    char *value;        /* what it comes to, where the body does not show that; or NULL */
    struct leads leads; /* where an undefined one would come from, if that was asked */
};

struct uses {
    struct use *items; /* each name once, followed by those that it leads to */
    size_t count;
    unsigned long line; /* what __LINE__ was throughout, or 0 */
};

/* Returns the macros that were expanded in some code. */
struct uses uses_of_code(const struct macro_expansion *expansion);
/* Returns the names that a condition looks up, defined or not, with the helpers marked. */
struct uses uses_of_condition(const struct macro_scope *scope, const struct token *tokens,
                              size_t count);
/* Fills in the values as they are at a moment, in an #if or else in code. */
void uses_add_values(struct uses *uses, struct value_target *target, uint32_t moment, bool is_if);
/* Removes the helpers, and moves up what they led to. */
void uses_drop_helpers(struct uses *uses);
/* Frees a list. */
void uses_free(struct uses *uses);

#endif
