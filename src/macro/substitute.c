/* The body is read from left to right as a row of operands, some of which ## joins. An operand is
 * a plain token, a parameter, a __VA_OPT__(...), or one of the last two with a # before it.
 *
 * An operand that comes to nothing leaves a *placemarker*, a token with no text, so that ## has
 * something to join. Otherwise, with an empty x, `a x ## b` would give `ab` and not `a b`. The
 * placemarkers are taken out at the end.
 *
 * White space matters only because a later # can show it, and the standard leaves some of it open.
 * Those rules here are what GCC and clang were seen to do. */
#include "macro/substitute.h"

#include "base/mem.h"

#include <stdlib.h>

static void add_range(const struct substitution *call, size_t first, size_t end,
                      struct macro_tokens *out);

static bool is_placemarker(const struct macro_token *token)
{
    return token->token.length == 0;
}

static struct macro_token made_here(const struct substitution *call, struct token token)
{
    token.line = call->name.line;
    return (struct macro_token){.token = token, .step = call->step};
}

static void note(const struct substitution *call, struct macro_note note)
{
    macro_note(call->expansion, call->step, note);
}

/* What is put in takes the spacing of what it replaces: with `#define F(x) [x]`, F( 1) is [1]. GCC
 * keeps a space that follows something empty, so there F(EMPTY 1) is [ 1]. */
static void take_spacing(const struct substitution *call, struct macro_token *first, uint32_t gap)
{
    first->token.gap = gap || (first->token.gap && first->after_nothing && !call->dialect.clang);
}

/* Takes the placemarkers out, handing their spaces on. Tells whether one is left at the end. */
static bool remove_placemarkers(struct macro_tokens *list)
{
    size_t kept = 0;
    bool space = false, after_nothing = false;

    for (size_t i = 0; i < list->count; i++) {
        struct macro_token token = list->items[i];
        token.token.gap |= space;
        token.after_nothing |= after_nothing;
        after_nothing = is_placemarker(&token);
        space = after_nothing && token.token.gap;
        if (!after_nothing)
            list->items[kept++] = token;
    }
    list->count = kept;
    return space;
}

/* #x is a string that spells the argument as it was written. White space between tokens becomes
 * one space, and the quotes and backslashes of literals are escaped: S( a  "b" ) is "a \"b\"". */
static struct macro_token stringify(const struct substitution *call, struct macro_tokens list,
                                    struct token subject)
{
    struct buf text = {0};

    buf_add_char(&text, '"');
    for (size_t i = 0; i < list.count && text.length / sizeof *list.items < MACRO_MOST_TOKENS;
         i++) {
        const struct token *const token = &list.items[i].token;
        if (i > 0 && token->gap > 0)
            buf_add_char(&text, ' ');
        for (const char *at = token->text; at < token->text + token->length; at++) {
            if (token->kind == TOKEN_LITERAL && (*at == '"' || *at == '\\' || *at == '\n'))
                buf_add_char(&text, '\\');
            buf_add(&text, *at == '\n' ? "n" : at, 1); /* only a raw string holds a newline */
        }
    }
    buf_add_char(&text, '"');
    const uint32_t length = (uint32_t)text.length;
    struct token made = macro_spell(call->expansion, buf_take(&text), call->dialect);
    made.length = length;
    note(call, (struct macro_note){NOTE_STRINGIFIED, subject, .made = made});
    return made_here(call, made);
}

/* ## makes one new token of two, which may be a macro's name: CONFIG_ ## DEBUG. False if they do
 * not spell one token. That is an error in C, and in assembler it leaves them side by side. */
static bool paste(const struct substitution *call, struct macro_token *left,
                  const struct macro_token *right)
{
    const struct token a = left->token, b = right->token;

    if (is_placemarker(right))
        return true;
    if (is_placemarker(left)) {
        *left = *right;
    } else {
        const struct token made = macro_spell(
            call->expansion, mem_format("%.*s%.*s", (int)a.length, a.text, (int)b.length, b.text),
            call->dialect);
        if (made.length != a.length + b.length || made.kind == TOKEN_COMMENT)
            return false;
        note(call, (struct macro_note){NOTE_PASTED, a, b, made});
        *left = made_here(call, made);
        left->pasted = true;
    }
    left->token.gap = a.gap;
    return true;
}

/* __VA_OPT__(text) is the text if the variable arguments come to any tokens, and else nothing:
 * with `#define F(...) f(0 __VA_OPT__(,) __VA_ARGS__)`, F(1) is f(0, 1) and F(EMPTY) is f(0). */
static void add_option(const struct substitution *call, size_t at, struct macro_tokens *out)
{
    const struct definition *const definition = call->definition;
    const bool kept = call->arguments[definition->parameter_count - 1].expanded.count > 0;

    note(call, (struct macro_note){.kind = kept ? NOTE_OPTION_KEPT : NOTE_OPTION_DROPPED});
    if (kept)
        add_range(call, at + 2, definition->body[at].index, out);
}

/* An argument is expanded before it is put in, except beside # or ##, which work on its spelling.
 * That is why it takes two macros to make a string of a macro's value:
 *
 *     #define STR(x) #x           STR(SIZE) is "SIZE"
 *     #define XSTR(x) STR(x)      XSTR(SIZE) is STR(4), which is "4" */
static void add_argument(const struct substitution *call, size_t at, struct macro_tokens *out)
{
    const struct macro_argument *const argument =
        &call->arguments[call->definition->body[at].index];
    const bool as_written = definition_is_operand(call->definition, at);
    const struct macro_tokens tokens = as_written      ? argument->written
                                       : call->instead ? call->instead[at]
                                                       : argument->expanded;

    if (macro_spend(call->expansion, tokens.count))
        macro_add_all(out, tokens);
    if (!as_written && argument->trailing_space && !call->dialect.clang)
        macro_add(out, made_here(call, (struct token){.text = "", .gap = 1}));
}

/* Appends the operand that starts at an index of the body, and returns the index after it. */
static size_t add_operand(const struct substitution *call, size_t at, struct macro_tokens *out)
{
    const struct body_token *const item = &call->definition->body[at];
    const size_t first = out->count;
    size_t next = item->role == BODY_OPTION ? item->index + 1 : at + 1;

    if (item->role == BODY_STRINGIFY) {
        struct macro_tokens operand = {0};
        next = add_operand(call, at + 1, &operand);
        remove_placemarkers(&operand);
        macro_add(out, stringify(call, operand, item[1].token));
        free(operand.items);
    } else if (item->role == BODY_PARAMETER) {
        add_argument(call, at, out);
    } else if (item->role == BODY_OPTION) {
        add_option(call, at, out);
    } else {
        macro_add(out, made_here(call, item->token));
    }
    if (out->count == first)
        macro_add(out, made_here(call, (struct token){.text = ""}));
    take_spacing(call, &out->items[first], item->token.gap);
    return next;
}

/* In GNU's `, ## __VA_ARGS__` nothing is pasted. The comma goes if the call has no variable
 * arguments: with `#define LOG(f, ...) printf(f, ## __VA_ARGS__)`, LOG("hi") is printf("hi").
 * False if the ## before that index is an ordinary one. */
static bool add_after_comma(const struct substitution *call, size_t at, struct macro_tokens *out)
{
    const struct definition *const definition = call->definition;
    const struct body_token *const item = &definition->body[at];
    struct macro_token *const comma = &out->items[out->count - 1];

    if (!definition->is_variadic || item->role != BODY_PARAMETER ||
        item->index + 1 != definition->parameter_count || !lex_is(&comma->token, ","))
        return false;
    if (call->arguments[item->index].omitted) {
        comma->token = (struct token){.text = ""};
        note(call, (struct macro_note){NOTE_COMMA_DROPPED, .subject = item->token});
    }
    add_argument(call, at, out);
    return true;
}

/* Only the tokens next to the ## are joined: if x is `1 + 2`, x ## 0 is `1 + 20`. */
static size_t add_pasted(const struct substitution *call, size_t at, struct macro_tokens *out)
{
    struct macro_tokens right = {0};
    const size_t next = add_operand(call, at, &right);
    const bool joined = paste(call, &out->items[out->count - 1], &right.items[0]);

    right.items[0].token.gap = 0;
    macro_add_all(out, macro_slice(right, joined, right.count));
    free(right.items);
    return next;
}

static void add_range(const struct substitution *call, size_t first, size_t end,
                      struct macro_tokens *out)
{
    for (size_t at = first; at < end && macro_spend(call->expansion, 1);) {
        if (call->definition->body[at].role != BODY_PASTE || at == first || at + 1 == end)
            at = add_operand(call, at, out);
        else if (call->definition->body[at + 1].role == BODY_PASTE) /* a ## ## b is a ## b */
            at++;
        else if (add_after_comma(call, at + 1, out))
            at += 2;
        else
            at = add_pasted(call, at + 1, out);
    }
}

struct macro_tokens substitute(const struct substitution *call, bool *trailing_space)
{
    struct macro_tokens out = {0};

    add_range(call, 0, call->definition->length, &out);
    *trailing_space = remove_placemarkers(&out);
    if (out.count > 0)
        take_spacing(call, &out.items[0], call->name.gap);
    else
        *trailing_space |= call->name.gap > 0;
    return out;
}
