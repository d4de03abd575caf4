/* The body is read from left to right as a row of operands, some of which ## joins. An operand is
 * a plain token, a parameter, a __VA_OPT__(...), or one of the last two with a # before it.
 *
 * An operand that comes to nothing leaves a *placemarker*, a token with no text, so that ## has
 * something to join. Otherwise, with an empty x, `a x ## b` would give `ab` and not `a b`. The
 * placemarkers are taken out at the end.
 *
 * White space matters only because a later # can show it, and the standard leaves some of it open.
 * Those rules here are what GCC and clang were seen to do. */
#include "lang/macro/substitute.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

static void add_range(const struct substitution *call, size_t first, size_t end,
                      struct macro_tokens *out);

/* In (a, ...) the last parameter is called __VA_ARGS__. GNU C lets it have a name: (a, rest...). */
static void parse_parameters(struct definition *definition, struct dialect dialect)
{
    static const struct token unnamed = {"__VA_ARGS__", sizeof "__VA_ARGS__" - 1, 0, 0, TOKEN_NAME};
    const char *const text = definition->macro->parameters;
    struct lexer lexer = lex_start(text, strlen(text), dialect);
    bool after_name = false;

    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        const bool is_name = token.kind == TOKEN_NAME;
        definition->is_variadic |= lex_is(&token, "...");
        if (is_name || (lex_is(&token, "...") && !after_name))
            MEM_APPEND(definition->parameters, definition->parameter_count)->name =
                is_name ? token : unnamed;
        after_name = is_name;
    }
}

static struct body_token classify(const struct definition *definition, struct token token)
{
    token.gap = token.gap > 0;
    if (lex_is(&token, "##") || lex_is(&token, "%:%:"))
        return (struct body_token){token, BODY_PASTE, 0};
    for (uint32_t i = 0; token.kind == TOKEN_NAME && i < definition->parameter_count; i++)
        if (lex_same(&token, &definition->parameters[i].name))
            return (struct body_token){token, BODY_PARAMETER, i};
    return (struct body_token){token, BODY_PLAIN, 0};
}

static void mark_option(struct definition *definition, size_t at)
{
    struct body_token *const body = definition->body;
    size_t depth = 0;

    for (size_t i = at + 1; i < definition->length; i++) {
        depth += lex_is(&body[i].token, "(");
        if (depth == 0)
            return;
        if (lex_is(&body[i].token, ")") && --depth == 0) {
            body[at].role = BODY_OPTION;
            body[at].index = (uint32_t)i;
            body[i].role = BODY_OPTION_END;
            body[i].index = (uint32_t)at;
            definition->parameters[definition->parameter_count - 1].is_expanded = true;
            return;
        }
    }
}

/* A # is an operator only before a parameter. Elsewhere it is text, as in assembler's `mov #1`. */
static void mark_operators(struct definition *definition)
{
    struct body_token *const body = definition->body;

    for (size_t i = 0; i < definition->length; i++) {
        if (definition->is_variadic && lex_is(&body[i].token, "__VA_OPT__"))
            mark_option(definition, i);
        const bool is_replaced = body[i].role == BODY_PARAMETER || body[i].role == BODY_OPTION;
        if (is_replaced && i > 0 && lex_is_hash(&body[i - 1].token))
            body[i - 1].role = BODY_STRINGIFY;
        if (body[i].role == BODY_PARAMETER && !definition_is_operand(definition, i))
            definition->parameters[body[i].index].is_expanded = true;
    }
}

struct definition *definition_parse(const struct macro *macro, struct dialect dialect)
{
    struct definition *const definition = mem_alloc(1, sizeof *definition);

    dialect.trigraphs = false; /* the compiler printed the body, and has replaced them */
    struct lexer lexer = lex_start(macro->body, strlen(macro->body), dialect);
    definition->macro = macro;
    parse_parameters(definition, dialect);
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
        *MEM_APPEND(definition->body, definition->length) = classify(definition, token);
    mark_operators(definition);
    return definition;
}

bool definition_is_operand(const struct definition *definition, size_t at)
{
    const enum body_role before = at > 0 ? definition->body[at - 1].role : BODY_PLAIN;

    return before == BODY_STRINGIFY || before == BODY_PASTE ||
           (at + 1 < definition->length && definition->body[at + 1].role == BODY_PASTE);
}

void definition_free(struct definition *definition)
{
    free(definition->parameters);
    free(definition->body);
    free(definition);
}

static bool is_placemarker(const struct macro_token *token)
{
    return token->token.length == 0;
}

static struct macro_token made_here(const struct substitution *call, struct token token)
{
    token.line = call->name.token.line;
    return (struct macro_token){.token = token, .step = call->step, .own_gap = token.gap > 0};
}

static void note(const struct substitution *call, struct macro_note note)
{
    macro_note(call->expansion, call->step, note);
}

/* What is put in takes the spacing of what it replaces: with `#define F(x) [x]`, F( 1) is [1]. GCC
 * keeps a space that follows something empty, so there F(EMPTY 1) is [ 1]. */
static void take_spacing(const struct substitution *call, struct macro_token *first, uint32_t gap)
{
    first->token.gap = gap || (first->firm_gap && !call->dialect.clang);
}

static struct macro_token placemarker(struct macro_space space)
{
    return (struct macro_token){.token = {.text = "", .gap = space.gap},
                                .firm_gap = space.firm_gap};
}

/* Takes the placemarkers out, handing their white space on. Returns what is left at the end. */
static struct macro_space remove_placemarkers(struct macro_tokens *list)
{
    struct macro_space space = {0};
    size_t kept = 0;

    for (size_t i = 0; i < list->count; i++) {
        struct macro_token token = list->items[i];
        macro_add_space(space, &token);
        space = (struct macro_space){is_placemarker(&token), token.token.gap, token.firm_gap};
        if (!space.exists)
            list->items[kept++] = token;
    }
    list->count = kept;
    return space.exists ? space : (struct macro_space){0};
}

/* #x is a string that spells the argument as it was written. White space between tokens becomes
 * one space, and the quotes and backslashes of literals are escaped: S( a  "b" ) is "a \"b\"". */
static struct macro_token stringify(const struct substitution *call, struct macro_tokens list,
                                    struct token subject)
{
    struct buf text = {0};

    buf_add_char(&text, '"');
    for (size_t i = 0; i < list.count && text.length / MACRO_BYTES_A_TOKEN < MACRO_MOST_TOKENS;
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
    const bool firm_gap = left->firm_gap, own_gap = left->own_gap;
    if (is_placemarker(left)) {
        *left = *right;
    } else {
        const struct token made = macro_spell(
            call->expansion, mem_format("%.*s%.*s", (int)a.length, a.text, (int)b.length, b.text),
            call->dialect);
        if (made.length != a.length + b.length || made.kind == TOKEN_COMMENT) {
            if (!call->dialect.assembler)
                macro_refuse(call->expansion,
                             mem_format("## cannot make one token of %.*s and %.*s", (int)a.length,
                                        a.text, (int)b.length, b.text));
            return false;
        }
        note(call, (struct macro_note){NOTE_PASTED, a, b, made});
        *left = made_here(call, made);
        left->pasted = true;
        left->own_gap = own_gap;
    }
    left->token.gap = a.gap;
    left->firm_gap = firm_gap;
    return true;
}

static bool keeps_option(const struct substitution *call)
{
    return call->arguments[call->definition->parameter_count - 1].expanded.count > 0;
}

/* __VA_OPT__(text) is the text if the variable arguments come to any tokens, and else nothing:
 * with `#define F(...) f(0 __VA_OPT__(,) __VA_ARGS__)`, F(1) is f(0, 1) and F(EMPTY) is f(0). */
static void add_option(const struct substitution *call, size_t at, struct macro_tokens *out)
{
    const struct definition *const definition = call->definition;
    const bool kept = keeps_option(call);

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
    if (!as_written && argument->trailing.exists && !call->dialect.clang)
        macro_add(out, placemarker(argument->trailing));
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
        macro_add(out, placemarker((struct macro_space){0}));
    take_spacing(call, &out->items[first], item->token.gap);
    if (item->role == BODY_OPTION && call->dialect.clang && keeps_option(call))
        out->items[first].token.gap |= item[2].token.gap;
    return next;
}

/* Returns the index of the last token before end that is no placemarker, or else 0. */
static size_t last_solid(const struct macro_tokens *list, size_t end)
{
    while (end > 1 && is_placemarker(&list->items[end - 1]))
        end--;
    return end > 0 ? end - 1 : 0;
}

/* In GNU's `, ## __VA_ARGS__` nothing is pasted. The comma goes if the call has no variable
 * arguments: with `#define LOG(f, ...) printf(f, ## __VA_ARGS__)`, LOG("hi") is printf("hi"). Clang
 * finds the comma even behind an empty argument. False if the ## before that index is an ordinary
 * one. */
static bool add_after_comma(const struct substitution *call, size_t at, struct macro_tokens *out)
{
    const struct definition *const definition = call->definition;
    const struct body_token *const item = &definition->body[at];

    if (!definition->is_variadic || item->role != BODY_PARAMETER ||
        item->index + 1 != definition->parameter_count)
        return false;
    const struct macro_argument *const rest = &call->arguments[item->index];
    const bool looks_back = call->dialect.clang && rest->omitted;
    const size_t comma = looks_back ? last_solid(out, out->count) : out->count - 1;
    const bool is_pasted_on = at + 1 < definition->length && item[1].role == BODY_PASTE;
    if (!lex_is(&out->items[comma].token, ",") || (is_pasted_on && rest->written.count == 0))
        return false;
    if (rest->omitted) {
        for (size_t i = looks_back ? last_solid(out, comma) : comma; i < out->count; i++)
            if (i == comma || is_placemarker(&out->items[i]))
                out->items[i] = placemarker((struct macro_space){0});
        note(call, (struct macro_note){NOTE_COMMA_DROPPED, .subject = item->token});
    }
    add_argument(call, at, out);
    if (!call->dialect.clang && out->count > comma + 1)
        out->items[comma + 1].token.gap = out->items[comma + 1].own_gap;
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

/* To clang, white space that a __VA_OPT__ holds and does not use comes after it. */
static void add_unused_space(const struct substitution *call, size_t close,
                             struct macro_tokens *out)
{
    const struct body_token *const body = call->definition->body;
    bool gap = body[close].token.gap;

    for (size_t at = body[close].index + 2; at < close && !keeps_option(call); at++)
        gap |= body[at].token.gap > 0;
    if (gap && (close + 1 == call->definition->length || body[close + 1].role != BODY_PASTE))
        macro_add(out, placemarker((struct macro_space){.gap = true}));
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
        if (call->dialect.clang && call->definition->body[at - 1].role == BODY_OPTION_END)
            add_unused_space(call, at - 1, out);
    }
}

struct macro_tokens substitute(const struct substitution *call, struct macro_space *trailing)
{
    struct macro_tokens out = {0};

    add_range(call, 0, call->definition->length, &out);
    if (out.count == 0)
        macro_add(&out, placemarker((struct macro_space){0}));
    take_spacing(call, out.items, call->name.token.gap);
    out.items->firm_gap |= call->name.firm_gap;
    *trailing = remove_placemarkers(&out);
    if (out.count > 0 && call->dialect.clang)
        take_spacing(call, out.items, call->name.token.gap);
    return out;
}
