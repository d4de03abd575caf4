#include "query/render/snippet.h"

#include "base/mem.h"
#include "lang/macro/tokens.h"

#include <string.h>

struct tokens snippet_tokens(const char *text, struct dialect dialect, uint32_t line)
{
    struct lexer lexer = lex_start(text, strlen(text), dialect);
    struct tokens tokens = {0};

    for (struct token token; (token = lex_next(&lexer)).kind != TOKEN_END;) {
        token.line = line;
        *MEM_APPEND(tokens.items, tokens.count) = token;
    }
    MEM_APPEND(tokens.items, tokens.count)->text = "";
    tokens.count--;
    return tokens;
}

char *snippet_text(const struct token *tokens, size_t count)
{
    const struct token *last = NULL;
    struct buf text = {0};
    bool in_pragma = false;

    for (size_t i = 0; i < count; i++) {
        if (tokens[i].kind <= TOKEN_COMMENT)
            continue;
        const bool is_pragma =
            (in_pragma && last == &tokens[i - 1]) || macro_next_code(tokens, count, i, true) > i;
        if (last && (in_pragma || is_pragma) && tokens[i - 1].kind == TOKEN_NEWLINE)
            buf_add_char(&text, '\n');
        else if (last && (last != &tokens[i - 1] || macro_is_spaced(last, &tokens[i])))
            buf_add_char(&text, ' ');
        buf_add(&text, tokens[i].text, tokens[i].length);
        last = &tokens[i];
        in_pragma = is_pragma;
    }
    return buf_take(&text);
}
