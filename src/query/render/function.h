/* Finds the definitions of functions in a view, by the shape of its tokens. */
#ifndef RENDER_FUNCTION_H
#define RENDER_FUNCTION_H

#include "base/strvec.h"
#include "lang/syntax/lex.h"
#include "query/render/listing.h"

struct function {
    char *name;         /* in C++, with as many qualifiers as the definition writes */
    size_t first, last; /* its lines in the listing, from the comment that leads it */
};

struct functions {
    struct function *items;
    size_t count;
};

/* Returns the functions that a listing defines, in order. */
struct functions function_find_all(const struct listing *listing, struct dialect dialect);
/* Tells whether a function has that name, with or without its qualifiers. */
bool function_is_named(const struct function *function, const char *name);
/* Frees a list. */
void function_free_all(struct functions *functions);

#endif
