/* Finds what a text defines outside functions, by the shape of its tokens. The text may be a
 * compiler's output, or a file as written. */
#ifndef SYNTAX_DECLARED_H
#define SYNTAX_DECLARED_H

#include "lang/syntax/lex.h"

enum declared_kind {
    DECLARED_MACRO, /* never found here; it is for callers that list macros with the rest */
    DECLARED_FUNCTION,
    DECLARED_VARIABLE,
    DECLARED_TYPE,
    DECLARED_CONSTANT, /* of an enum */
    DECLARED_LABEL     /* in assembly, or in the strings of an asm statement */
};

struct declared {
    char *name; /* in C++, with its class and the qualifiers that the definition writes */
    enum declared_kind kind;
    uint32_t line;        /* of the name */
    uint32_t first, last; /* a function's lines, from the comment that leads it */
    bool is_weak;
    bool is_local;    /* the linker does not see it */
    bool is_inline;   /* its body is only ever inlined, so it is local too */
    bool is_extern_c; /* some declaration of the name is */
};

struct declarations {
    struct declared *items;
    size_t count;
};

/* Returns the definitions in some bytes, which are part of a terminated string. */
struct declarations declared_find(const char *text, size_t length, struct dialect dialect);
/* Tells whether a name fits a glob, with or without its qualifiers. */
bool declared_fits(const char *name, const char *glob);
/* Frees a list. */
void declared_free(struct declarations *declarations);

#endif
