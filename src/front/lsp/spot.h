/* The name under the cursor, and the call that it starts. */
#ifndef LSP_SPOT_H
#define LSP_SPOT_H

#include "front/lsp/study.h"
#include "query/render/live.h"

/* Only position is given. The rest is found for one source at a time, since units share few. */
struct spot {
    const json_t *position;
    const struct source *source;
    uint32_t line;
    const struct directive *directive; /* that holds the line, or NULL */
    struct tokens written;             /* the logical line, if the position is on a name */
    struct tokens call;                /* that name, and any parentheses after it; or nothing */
    char *name;                        /* or NULL */
};

/* Moves a spot to a reading's source, and tells whether the compiler read its line there. */
bool spot_reach(struct spot *spot, const struct visit *visit);
/* Returns the moment at which the name is looked up. A #define's own name has its new meaning. */
uint32_t spot_moment(const struct spot *spot, const struct visit *visit);
/* Returns the name's definition in a reading that has been reached; NULL if it has none. */
const struct macro *spot_macro(const struct spot *spot, const struct visit *visit);
/* Returns the name's range. */
json_t *spot_range(const struct spot *spot);
/* Frees what was found. */
void spot_free(struct spot *spot);

#endif
