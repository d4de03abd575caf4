/* Tokens on their way through an expansion. */
#ifndef MACRO_TOKENS_H
#define MACRO_TOKENS_H

#include "base/buf.h"
#include "lang/syntax/lex.h"

/* Stands for no step, or no parameter. */
#define MACRO_NONE UINT32_MAX

struct macro_token {
    struct token token; /* its gap is 1 if white space comes before it, or else 0 */
    uint32_t step;      /* the step that made it, or MACRO_NONE if it was in the text given */
    bool blocked : 1;   /* a name that is never to be expanded */
    bool pasted : 1;    /* ## made it */
    bool pragma : 1;    /* one of the four in _Pragma("...") */
    bool own_gap : 1;   /* it had a gap where it was written */
    bool firm_gap : 1;  /* its gap stays even where it takes the place of a token with none */
};

/* The white space that is left where something came to no tokens. */
struct macro_space {
    bool exists, gap, firm_gap;
};

/* {0} is an empty list. */
struct macro_tokens {
    struct macro_token *items;
    size_t count;
};

/* Puts such white space before a token. */
void macro_add_space(struct macro_space space, struct macro_token *token);
/* Appends a token. */
void macro_add(struct macro_tokens *list, struct macro_token token);
/* Appends all of another list. */
void macro_add_all(struct macro_tokens *list, struct macro_tokens more);
/* Returns the part of a list from first up to end, which shares its memory. */
struct macro_tokens macro_slice(struct macro_tokens list, size_t first, size_t end);
/* Tells whether two lists are spelt alike, white space apart. */
bool macro_same(struct macro_tokens a, struct macro_tokens b);
/* Returns a list's plain tokens, followed by a TOKEN_END, to free. */
struct token *macro_plain(struct macro_tokens list);
/* Returns the index of the first token from at on that is code, or a newline if those are wanted;
 * or count. Comments are no code, and nor are the lines of #include, #pragma and #ident. */
size_t macro_next_code(const struct token *tokens, size_t count, size_t at, bool wants_newline);
/* Tells whether two tokens would be read as others if nothing stood between them. */
bool macro_would_join(const struct token *before, const struct token *token);
/* Tells whether a space must or should stand between two tokens. */
bool macro_is_spaced(const struct token *before, const struct token *token);
/* The same as macro_plain, with the spaces that the list has once it is written out. */
struct token *macro_as_text(struct macro_tokens list);
/* Returns a list as text that would be read as the same tokens, to free. */
char *macro_text(struct macro_tokens list);

#endif
