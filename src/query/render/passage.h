/* A *passage* is a line of live code, with any further lines that a macro's call ties to it. It is
 * the least text for which the compiler's result can be told from that of its neighbours. */
#ifndef RENDER_PASSAGE_H
#define RENDER_PASSAGE_H

#include "lang/macro/expand.h"
#include "query/render/live.h"

/* One inclusion's tokens, to read passages from. */
struct passages {
    struct macro_scope scope;
    struct tokens written, printed;
};

struct passage {
    size_t first, end; /* its written tokens */
    uint32_t first_line, last_line;
    struct tokens printed;            /* the compiler's result: a part of all those printed */
    struct macro_expansion expansion; /* refused unless it agrees with that; for macro_free */
};

/* Prepares to read an inclusion. */
struct passages passage_open(const struct trace *trace, const struct inclusion *inclusion);
/* Returns the passage that starts at a written token: the first, or the end of another passage. */
struct passage passage_at(const struct passages *passages, size_t first);
/* Finds the passage that holds a line; false if that line is no live code. */
bool passage_find(const struct passages *passages, uint32_t line, struct passage *passage);
/* Frees what passage_open made. */
void passage_close(struct passages *passages);

#endif
