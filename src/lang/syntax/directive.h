/* What single directives say. */
#ifndef SYNTAX_DIRECTIVE_H
#define SYNTAX_DIRECTIVE_H

#include "lang/syntax/source.h"

/* A #define or an #undef, spelt as by source_directive_text. Its strings are to free. */
struct directive_macro {
    char *name;
    char *parameters; /* with the parentheses; "" if it has none */
    char *body;       /* NULL for an #undef */
};

/* Returns the directive that a line is part of, or NULL. */
const struct directive *directive_at(const struct source *source, uint32_t line);
/* Tells whether a directive has that name, such as "undef". */
bool directive_is(const struct source *source, const struct directive *directive, const char *name);
/* Returns the first token after a directive's name: for a #define, the macro. */
struct token directive_subject(const struct source *source, const struct directive *directive);
/* Tells whether a name in a directive is a parameter of the macro that it defines. */
bool directive_has_parameter(const struct source *source, const struct directive *directive,
                             const struct token *name);
/* Takes a #define or an #undef apart. */
struct directive_macro directive_macro(const struct source *source,
                                       const struct directive *directive);
/* Returns the expression that an #if or #elif tests, to free, and sets *count. For #ifndef X it is
 * `!defined X`. */
struct token *directive_condition(const struct source *source, const struct directive *directive,
                                  size_t *count);
/* Returns what opens a branch, as "#if X", "#else of #if X" or "#elif Y, after #if X", to free. */
char *directive_branch_text(const struct source *source, const struct directive *branch);
/* The same with the branches around it, less an include guard, as "#if Y, inside #ifdef X". */
char *directive_chain_text(const struct source *source, const struct directive *branch);
/* Returns the name in an #include, to free, and tells whether it is in quotes. NULL if a macro
 * gives it. */
char *directive_header(const struct source *source, const struct directive *directive,
                       bool *is_quoted);

#endif
