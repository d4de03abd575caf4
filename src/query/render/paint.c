#include "query/render/paint.h"

#include "base/mem.h"
#include "base/text.h"

#include <string.h>

static const char keywords[] =
    "auto bool break case catch char class const constexpr continue default delete do double else "
    "enum extern float for goto if inline int long namespace new operator private protected "
    "public register restrict return short signed sizeof static struct switch template this throw "
    "try typedef typename union unsigned using virtual void volatile while";

static enum paint paint_of(const struct token *token)
{
    char word[16] = "";

    switch (token->kind) {
    case TOKEN_COMMENT:
        return PAINT_COMMENT;
    case TOKEN_LITERAL:
        return PAINT_LITERAL;
    case TOKEN_NUMBER:
        return PAINT_NUMBER;
    case TOKEN_NAME:
        memcpy(word, token->text, token->length < sizeof word ? token->length : 0);
        return text_among(word, keywords) ? PAINT_KEYWORD : PAINT_PLAIN;
    default:
        return PAINT_PLAIN;
    }
}

unsigned char *paint_text(const char *text, size_t length, struct dialect dialect)
{
    unsigned char *const paints = mem_alloc(length + 1, 1);
    struct lexer lexer = lex_start(text, length, dialect);
    bool starts_line = true, after_hash = false;

    lexer.at = text_skip_bom(text);
    for (struct token token; (token = lex_next(&lexer)).kind != TOKEN_END;) {
        const bool hash = starts_line && lex_is_hash(&token);
        const bool directive = hash || (after_hash && token.kind == TOKEN_NAME);
        memset(paints + (token.text - text), directive ? PAINT_DIRECTIVE : (int)paint_of(&token),
               token.length);
        after_hash = hash;
        starts_line = token.kind == TOKEN_NEWLINE || (starts_line && token.kind == TOKEN_COMMENT);
    }
    return paints;
}
