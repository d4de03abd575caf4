/* The macro definitions that this process has met, each once. Units share nearly all of theirs. */
#ifndef TRACE_SPELLING_H
#define TRACE_SPELLING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* As in struct macro. It lasts until exit. */
struct spelt_macro {
    const char *name, *parameters, *body;
    uint32_t id;
};

/* Returns the spelling of what follows "#define ", or else "#undef ", in a compiler's output. */
const struct spelt_macro *spelling_of(const char *text, size_t length, bool defines);
/* Returns a name's id; SIZE_MAX if no spelling has that name. name need not be terminated. */
size_t spelling_name_id(const char *name, size_t length);
/* Returns the number of names, which is above every id. */
size_t spelling_name_count(void);

#endif
