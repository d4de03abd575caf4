/* Splits text into tokens as a preprocessor's first phases do. It expands and decides nothing. */
#ifndef SYNTAX_LEX_H
#define SYNTAX_LEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The ways in which languages differ on where a token or a directive starts and ends. */
struct dialect {
    bool raw_strings, digit_separators, trigraphs, assembler;
    bool clang; /* whose output counts a raw string as one line, however many it has */
};

enum token_kind {
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_COMMENT,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_LITERAL, /* quoted; one that is left open runs to the end of its line */
    TOKEN_SIGN,
    TOKEN_INCLUDE /* a whole directive; the lexer itself makes none */
};

struct token {
    const char *text; /* as written, so it may hold a backslash and a newline */
    uint32_t length;
    uint32_t gap;  /* the bytes of white space just before text */
    uint32_t line; /* where it starts */
    enum token_kind kind;
};

struct lexer {
    const char *at, *end;
    uint32_t line;
    struct dialect dialect;
};

enum { LEX_DIALECTS = 32 };

/* Returns a number below LEX_DIALECTS that stands for a dialect. */
unsigned lex_dialect_number(struct dialect dialect);
/* Starts on some bytes, which are part of a terminated string, at line 1. */
struct lexer lex_start(const char *text, size_t length, struct dialect dialect);
/* Returns the next token. */
struct token lex_next(struct lexer *lexer);
/* Returns the next token that is no comment. */
struct token lex_code(struct lexer *lexer);
/* Tells whether a token is spelt as text. */
bool lex_is(const struct token *token, const char *text);
/* Tells whether it is spelt as one of the short, space-separated words of a list. */
bool lex_among(const struct token *token, const char *list);
/* Tells whether two tokens are written alike. */
bool lex_same(const struct token *a, const struct token *b);
/* Tells whether a token is the sign that opens a directive, in any of its spellings. */
bool lex_is_hash(const struct token *token);
/* Returns a token's text with its continued lines joined, to free. */
char *lex_spelling(const struct token *token);
/* Returns the length of the LF, CRLF or CR at text, or 0. */
size_t lex_newline(const char *text);

#endif
