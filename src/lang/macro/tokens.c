#include "lang/macro/tokens.h"

#include "base/mem.h"

#include <string.h>

/* Something empty shields the gap after it: if E is empty, the gap in `E x` is firm. */
void macro_add_space(struct macro_space space, struct macro_token *token)
{
    if (!space.exists)
        return;
    token->firm_gap = space.firm_gap || token->token.gap;
    token->token.gap |= space.gap;
}

void macro_add(struct macro_tokens *list, struct macro_token token)
{
    *MEM_APPEND(list->items, list->count) = token;
}

void macro_add_all(struct macro_tokens *list, struct macro_tokens more)
{
    for (size_t i = 0; i < more.count; i++)
        macro_add(list, more.items[i]);
}

struct macro_tokens macro_slice(struct macro_tokens list, size_t first, size_t end)
{
    return (struct macro_tokens){first < end ? list.items + first : NULL, end - first};
}

bool macro_same(struct macro_tokens a, struct macro_tokens b)
{
    for (size_t i = 0; i < a.count && a.count == b.count; i++)
        if (!lex_same(&a.items[i].token, &b.items[i].token))
            return false;
    return a.count == b.count;
}

struct token *macro_plain(struct macro_tokens list)
{
    struct token *const tokens = mem_alloc(list.count + 1, sizeof *tokens);

    for (size_t i = 0; i < list.count; i++)
        tokens[i] = list.items[i].token;
    tokens[list.count].text = "";
    return tokens;
}

static bool starts_pragma(const struct token *tokens, size_t count, size_t at)
{
    if (!lex_is_hash(&tokens[at]) || at + 1 == count ||
        !(lex_is(&tokens[at + 1], "pragma") || lex_is(&tokens[at + 1], "ident")))
        return false;
    while (at > 0 && tokens[at - 1].kind == TOKEN_COMMENT)
        at--;
    return at == 0 || tokens[at - 1].kind == TOKEN_NEWLINE;
}

size_t macro_next_code(const struct token *tokens, size_t count, size_t at, bool wants_newline)
{
    for (bool in_pragma = false; at < count; at++) {
        const enum token_kind kind = tokens[at].kind;
        in_pragma = kind != TOKEN_NEWLINE && (in_pragma || starts_pragma(tokens, count, at));
        if (kind == TOKEN_NEWLINE ? wants_newline
                                  : !in_pragma && kind != TOKEN_COMMENT && kind != TOKEN_INCLUDE)
            break;
    }
    return at;
}

bool macro_would_join(const struct token *before, const struct token *token)
{
    static const char operators[] = "+-*/%&|^<>=!.:#";
    const char last = before->text[before->length - 1];

    if (before->kind == TOKEN_COMMENT)
        return false;
    if (token->kind == TOKEN_COMMENT)
        return lex_is(before, "/");
    if (before->kind == TOKEN_SIGN && token->kind == TOKEN_SIGN)
        return strchr(operators, last) && strchr(operators, *token->text);
    if (before->kind == TOKEN_SIGN)
        return lex_is(before, ".") && token->kind == TOKEN_NUMBER;
    if (token->kind == TOKEN_SIGN)
        return before->kind == TOKEN_NUMBER &&
               (*token->text == '.' || (strchr("+-", *token->text) && strchr("eEpP", last)));
    return true;
}

bool macro_is_spaced(const struct token *before, const struct token *token)
{
    const bool were_adjacent = before->text + before->length == token->text;

    return token->gap > 0 || (!were_adjacent && macro_would_join(before, token));
}

struct token *macro_as_text(struct macro_tokens list)
{
    struct token *const tokens = macro_plain(list);

    for (size_t i = 1; i < list.count; i++)
        tokens[i].gap = macro_is_spaced(&tokens[i - 1], &tokens[i]);
    return tokens;
}

char *macro_text(struct macro_tokens list)
{
    struct buf text = {0};

    for (size_t i = 0; i < list.count; i++) {
        const struct token *const token = &list.items[i].token;
        if (i > 0 && macro_is_spaced(&list.items[i - 1].token, token))
            buf_add_char(&text, ' ');
        buf_add(&text, token->text, token->length);
    }
    return buf_take(&text);
}
