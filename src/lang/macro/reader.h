/* Where an expansion gets its next token: from a stack of replacements, over the text given. */
#ifndef MACRO_READER_H
#define MACRO_READER_H

#include "lang/macro/definition.h"
#include "lang/macro/expand.h"

/* A replacement that is being scanned or, if it has no definition, an argument. */
struct layer {
    struct macro_tokens rest;
    struct definition *definition;
    uint32_t step, argument;
    struct macro_space trailing;
};

struct reader {
    const struct macro_scope *scope;
    struct macro_expansion *expansion; /* its `used` is the place in text */
    const struct token *text;
    size_t count;
    struct layer *layers;
    size_t depth, room;
    uint32_t moment;
    uint32_t step, argument;  /* of the layer from which the last token came */
    struct macro_space space; /* for the next token */
};

/* Puts a layer on the stack. Its macro is open until the reader has gone past its end. */
void reader_push(struct reader *reader, struct layer layer);
/* Takes the top layer off. */
void reader_pop(struct reader *reader);
/* Tells whether the next token is to come from the text given. */
bool reader_is_at_text(struct reader *reader);
/* Returns the index of the next token that is to come from the text given. */
size_t reader_next_index(const struct reader *reader);
/* Passes the newline that comes next in the text given; false if something else comes first. */
bool reader_ends_line(struct reader *reader);
/* Tells whether the next token is spelt so. Compilers do not look past a directive for it. */
bool reader_sees(struct reader *reader, const char *spelling);
/* Takes the next token; false at the end of the text or of an argument, or after a refusal. */
bool reader_take(struct reader *reader, struct macro_token *token);

#endif
