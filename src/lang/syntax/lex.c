#include "lang/syntax/lex.h"

#include "base/buf.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_DELIMITER = 16, LONGEST_LISTED = 31 };

unsigned lex_dialect_number(struct dialect dialect)
{
    return dialect.raw_strings + 2U * dialect.digit_separators + 4U * dialect.trigraphs +
           8U * dialect.assembler + 16U * dialect.clang;
}

struct lexer lex_start(const char *text, size_t length, struct dialect dialect)
{
    return (struct lexer){.at = text, .end = text + length, .line = 1, .dialect = dialect};
}

size_t lex_newline(const char *text)
{
    return text[0] == '\r' ? (text[1] == '\n' ? 2 : 1) : text[0] == '\n';
}

static size_t backslash_length(const char *text, bool trigraphs)
{
    if (text[0] == '\\')
        return 1;
    return trigraphs && text[0] == '?' && text[1] == '?' && text[2] == '/' ? 3 : 0;
}

/* Returns what follows a backslash and newline at text, or text. Compilers allow blanks between. */
static const char *past_splice(const char *text, bool trigraphs)
{
    const char *next = text + backslash_length(text, trigraphs);

    if (next == text)
        return text;
    next += strspn(next, " \t\f\v");
    return lex_newline(next) ? next + lex_newline(next) : text;
}

static void skip_splices(struct lexer *lexer)
{
    while (lexer->at < lexer->end) {
        const char *const next = past_splice(lexer->at, lexer->dialect.trigraphs);
        if (next == lexer->at)
            return;
        lexer->at = next;
        lexer->line++;
    }
}

/* Moves to the next character that counts, and returns it. */
static inline int settle(struct lexer *lexer)
{
    if (*lexer->at == '\\' || *lexer->at == '?')
        skip_splices(lexer);
    return lexer->at < lexer->end ? (unsigned char)*lexer->at : EOF;
}

static inline int peek(const struct lexer *lexer)
{
    if (lexer->at < lexer->end && *lexer->at != '\\' && *lexer->at != '?')
        return (unsigned char)*lexer->at;
    struct lexer ahead = *lexer;
    return settle(&ahead);
}

static inline int take(struct lexer *lexer)
{
    const int next = settle(lexer);

    if (next == '\n' || next == '\r') {
        lexer->at += lex_newline(lexer->at);
        lexer->line++;
    } else if (next != EOF) {
        lexer->at++;
    }
    return next;
}

static inline bool is_digit(int c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_word(int c)
{
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || is_digit(c) || c == '_' || c == '$' || c > 127;
}

/* Tells whether a character may be part of a sign that has several. */
static inline bool is_operator(int c)
{
    return (c >= '<' && c <= '>') || c == '+' || c == '-' || c == '!' || c == '&' || c == '|' ||
           c == '*' || c == '/' || c == '%' || c == '^' || c == '#' || c == ':' || c == '.';
}

static bool ends_line(int c)
{
    return c == '\n' || c == '\r' || c == EOF;
}

static void read_quoted(struct lexer *lexer, int quote)
{
    while (!ends_line(peek(lexer))) {
        settle(lexer);
        const size_t escape = backslash_length(lexer->at, lexer->dialect.trigraphs);
        lexer->at += escape;
        if (!ends_line(peek(lexer)) && take(lexer) == quote && !escape)
            return;
    }
}

/* Reads from the opening quote, if a well-formed raw string starts there. */
static bool read_raw(struct lexer *lexer)
{
    char close[LONGEST_DELIMITER + 3];
    const char *const delimiter = lexer->at + 1;
    const size_t length = strcspn(delimiter, "() \\\t\r\n");

    if (*lexer->at != '"' || length > LONGEST_DELIMITER || delimiter[length] != '(')
        return false;
    snprintf(close, sizeof close, ")%.*s\"", (int)length, delimiter);
    const char *const end = memmem(delimiter, (size_t)(lexer->end - delimiter), close, length + 2);
    if (!end)
        return false;
    for (; lexer->at < end + length + 2; lexer->at++)
        lexer->line += lex_newline(lexer->at) == 1;
    return true;
}

static enum token_kind read_name(struct lexer *lexer, const char *start)
{
    char prefix[4] = "";

    while (is_word(peek(lexer))) {
        take(lexer);
        const char *at = lexer->at;
        while (at < lexer->end && is_word((unsigned char)*at))
            at++;
        lexer->at = at;
    }
    const int next = peek(lexer);
    if ((next != '"' && next != '\'') || lexer->at - start >= (ptrdiff_t)sizeof prefix)
        return TOKEN_NAME;
    memcpy(prefix, start, (size_t)(lexer->at - start));
    if (lexer->dialect.raw_strings && text_among(prefix, "R LR uR UR u8R") && read_raw(lexer))
        return TOKEN_LITERAL;
    if (!text_among(prefix, "L u U u8"))
        return TOKEN_NAME;
    read_quoted(lexer, take(lexer));
    return TOKEN_LITERAL;
}

static void read_number(struct lexer *lexer)
{
    for (int last = 0;;) {
        struct lexer ahead = *lexer;
        const int next = take(&ahead);
        const bool exponent = (next == '+' || next == '-') && (last == 'e' || last == 'p');
        const bool separator =
            next == '\'' && lexer->dialect.digit_separators && is_word(peek(&ahead));
        if (!is_word(next) && next != '.' && !exponent && !separator)
            return;
        *lexer = ahead;
        last = next | 32;
    }
}

static void read_comment(struct lexer *lexer)
{
    if (take(lexer) == '/') {
        while (!ends_line(settle(lexer)))
            lexer->at++;
        return;
    }
    for (int last = 0, next; (next = take(lexer)) != EOF && (last != '*' || next != '/');)
        last = next;
}

static void read_sign(struct lexer *lexer, int first)
{
    static const char longer[] = "++ -- -> << >> <= >= == != && || += -= *= /= %= &= |= ^= ## :: "
                                 "<: :> <% %> %: .* <<= >>= ... ->* <=> %:%:";
    char sign[5] = {(char)first};

    if (first == '?' && lexer->dialect.trigraphs && text_after(lexer->at, "?="))
        lexer->at += 2;
    if (!is_operator(first) || !is_operator(peek(lexer)))
        return;
    struct lexer ahead = *lexer;
    for (size_t length = 1; length + 1 < sizeof sign; length++) {
        const int next = take(&ahead);
        if (!is_operator(next))
            return;
        sign[length] = (char)next;
        if (text_among(sign, longer))
            *lexer = ahead;
    }
}

static enum token_kind read_token(struct lexer *lexer)
{
    const char *const start = lexer->at;
    const int first = take(lexer);

    if (ends_line(first))
        return first == EOF ? TOKEN_END : TOKEN_NEWLINE;
    if (is_digit(first) || (first == '.' && is_digit(peek(lexer)))) {
        read_number(lexer);
        return TOKEN_NUMBER;
    }
    /* In assembler, $ marks an operand and is no part of the name that follows. */
    if (is_word(first) && !(first == '$' && lexer->dialect.assembler))
        return read_name(lexer, start);
    if (first == '"' || first == '\'') {
        read_quoted(lexer, first);
        return TOKEN_LITERAL;
    }
    if (first == '/' && (peek(lexer) == '*' || peek(lexer) == '/')) {
        read_comment(lexer);
        return TOKEN_COMMENT;
    }
    read_sign(lexer, first);
    return TOKEN_SIGN;
}

static inline struct token next_token(struct lexer *lexer)
{
    const char *const before = lexer->at;

    for (int c; (c = settle(lexer)) == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\0';)
        lexer->at++;
    struct token token = {
        .text = lexer->at, .gap = (uint32_t)(lexer->at - before), .line = lexer->line};
    token.kind = read_token(lexer);
    token.length = (uint32_t)(lexer->at - token.text);
    return token;
}

struct token lex_next(struct lexer *lexer)
{
    return next_token(lexer);
}

struct token lex_code(struct lexer *lexer)
{
    for (;;) {
        const struct token token = next_token(lexer);
        if (token.kind != TOKEN_COMMENT)
            return token;
    }
}

bool lex_is(const struct token *token, const char *text)
{
    for (const char *at = token->text; at < token->text + token->length;) {
        const char *const next =
            *at == '\\' || *at == '?' ? past_splice(at, token->kind == TOKEN_NAME) : at;
        if (next != at)
            at = next;
        else if (!*text || *at++ != *text++)
            return false;
    }
    return !*text;
}

bool lex_among(const struct token *token, const char *list)
{
    char word[LONGEST_LISTED + 1] = "";

    if (token->length > LONGEST_LISTED)
        return false;
    char *const joined = memchr(token->text, '\\', token->length) ? lex_spelling(token) : NULL;
    const bool is = text_among(joined ? joined : memcpy(word, token->text, token->length), list);
    free(joined);
    return is;
}

bool lex_same(const struct token *a, const struct token *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

bool lex_is_hash(const struct token *token)
{
    return token->kind == TOKEN_SIGN &&
           (lex_is(token, "#") || lex_is(token, "%:") || lex_is(token, "?\?="));
}

char *lex_spelling(const struct token *token)
{
    struct buf spelling = {0};

    for (const char *at = token->text; at < token->text + token->length;) {
        const char *const next = past_splice(at, token->kind == TOKEN_NAME);
        if (next == at)
            buf_add_char(&spelling, *at++);
        else
            at = next;
    }
    return buf_take(&spelling);
}
