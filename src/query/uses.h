/* The macros that some tokens name, and those that their definitions name in turn. This reads the
 * compiler's definitions and expands nothing. */
#ifndef QUERY_USES_H
#define QUERY_USES_H

#include "render/live.h"

struct use {
    char *name;
    char *parameters, *body; /* as in struct macro; body is NULL if it is undefined */
    struct origin origin;    /* its name is NULL if the macro never was defined */
    unsigned depth;          /* 0 if the tokens name it themselves */
    bool pasted;             /* its name is not written, but ## can form it */
};

struct uses {
    struct use *items; /* each name once, followed by those that it leads to */
    size_t count;
};

/* Returns the uses among count tokens at a moment. In a condition, undefined names count too. */
struct uses uses_find(const struct trace *trace, uint32_t moment, const struct token *tokens,
                      size_t count, bool is_condition);
/* Frees a list. */
void uses_free(struct uses *uses);

#endif
