/* Tokens are read one at a time. One that is no macro's name goes to the result. For a macro:
 *
 *   1. Its arguments, if it takes any, are collected as they stand.
 *   2. Each argument is expanded by itself.
 *   3. They are put into the body, and # and ## are carried out (substitute.c).
 *   4. That replacement is put back in front of the unread tokens, to be scanned again.
 *
 * While a replacement is being scanned its macro is *open*, and an open macro is not expanded. So
 * there is no recursion, and every expansion ends.
 *
 *     #define TWICE(x) ADD(x, x)      TWICE(N)
 *     #define ADD(a, b) a + b         TWICE(3)      the argument
 *     #define N 3                     ADD(3, 3)     the replacement, with TWICE open
 *                                     3 + 3         the next one, with TWICE and ADD open */
#include "lang/macro/expand.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/macro/substitute.h"

#include <stdlib.h>
#include <string.h>

/* A replacement that is being scanned or, if it has no definition, an argument. */
struct layer {
    struct macro_tokens rest;
    struct definition *definition;
    uint32_t step, argument;
    struct macro_space trailing;
};

struct expander {
    const struct macro_scope *scope;
    struct macro_expansion *expansion; /* its `used` is the place in text */
    const struct token *text;
    size_t count;
    struct layer *layers; /* a stack, which is read before the text */
    size_t depth, room;
    uint32_t moment;
    uint32_t step, argument;         /* of the layer from which the last token came */
    struct macro_space space;        /* for the next token */
    struct definition **definitions; /* for each of the expansion's names, once it is needed */
    struct buf key;
    uint32_t nesting; /* how many arguments are being expanded, one inside another */
    uint32_t edits;
};

/* Where scanned tokens go, and how many of the whole text's tokens come before them. */
struct sink {
    struct macro_tokens *tokens;
    size_t offset;
};

static void scan(struct expander *expander, struct sink sink);

/* Puts a layer on the stack. Its macro is open until a token beyond its end is wanted. */
static void push_layer(struct expander *expander, struct layer layer)
{
    if (expander->depth == expander->room) {
        expander->room = expander->room * 2 + 16;
        expander->layers = mem_resize(expander->layers, expander->room, sizeof layer);
    }
    expander->layers[expander->depth++] = layer;
    if (layer.definition)
        layer.definition->is_open = true;
}

/* Takes the top layer off. */
static void pop_layer(struct expander *expander)
{
    const struct layer *const layer = &expander->layers[--expander->depth];

    if (layer->definition)
        layer->definition->is_open = false;
    if (expander->space.exists) {
        expander->space.gap |= layer->trailing.gap;
        expander->space.firm_gap |= layer->trailing.gap;
    } else {
        expander->space = layer->trailing;
    }
}

/* Returns the layer to read from, or NULL for the text. A replacement is left only when a token
 * beyond it is wanted, so its last token is still inside it: `#define X X` does not loop. An
 * argument is never left, since it is expanded as if nothing followed it. */
static struct layer *current_layer(struct expander *expander)
{
    for (; expander->depth > 0; pop_layer(expander)) {
        struct layer *const layer = &expander->layers[expander->depth - 1];
        if (layer->rest.count > 0 || !layer->definition)
            return layer;
    }
    return NULL;
}

/* Returns the index of the next token that is to come from the text given. */
static size_t next_index(const struct expander *expander)
{
    return macro_next_code(expander->text, expander->count, expander->expansion->used, false);
}

/* Passes the newline that comes next in the text given; false if something else comes first. */
static bool pass_newline(struct expander *expander)
{
    const size_t at =
        macro_next_code(expander->text, expander->count, expander->expansion->used, true);

    if (at == expander->count || expander->text[at].kind != TOKEN_NEWLINE)
        return false;
    expander->expansion->used = at + 1;
    return true;
}

/* A directive stands among the tokens, or has left a hole in their text. */
static bool passes_directive(const struct expander *expander, size_t end)
{
    for (const struct token *token = expander->text + expander->expansion->used;
         token < expander->text + end; token++)
        if (token->kind > TOKEN_COMMENT ||
            (token->kind == TOKEN_NEWLINE &&
             token->text + token->length != token[1].text - token[1].gap))
            return true;
    return false;
}

/* Tells whether the next token is spelt so. Compilers do not look past a directive for it. */
static bool sees(struct expander *expander, const char *spelling)
{
    const struct layer *const layer = current_layer(expander);

    if (layer)
        return layer->rest.count > 0 && lex_is(&layer->rest.items->token, spelling);
    const size_t at = next_index(expander);
    return at < expander->count && lex_is(&expander->text[at], spelling) &&
           !passes_directive(expander, at);
}

/* A backslash and a newline join two lines, and are no white space. */
static bool has_space(const struct token *token)
{
    if (token->gap < 2)
        return token->gap > 0;
    for (const char *at = token->text - token->gap; at < token->text; at++)
        if (!strchr("\\\r\n", *at))
            return true;
    return false;
}

/* Only a raw string holds a line's end that is no continuation. */
static bool is_continued(const struct token *token)
{
    return (memchr(token->text, '\n', token->length) || memchr(token->text, '\r', token->length)) &&
           !(token->kind == TOKEN_LITERAL && token->text[strcspn(token->text, "R\"'")] == 'R');
}

static bool take_from_text(struct expander *expander, struct macro_token *taken)
{
    struct macro_expansion *const expansion = expander->expansion;
    const size_t at = next_index(expander);
    const bool skipped = at > expansion->used;

    expansion->used = at + (at < expander->count);
    if (at == expander->count)
        return false;
    struct token token = expander->text[at];
    token.gap = skipped || has_space(&token);
    if (is_continued(&token)) {
        char *const joined = lex_spelling(&token);
        strvec_adopt(&expansion->spellings, joined);
        token.text = joined;
        token.length = (uint32_t)strlen(joined);
    }
    if (expander->scope->inclusion)
        expander->moment = trace_moment(expander->scope->inclusion, token.line);
    *taken = (struct macro_token){.token = token, .step = MACRO_NONE, .own_gap = token.gap > 0};
    return true;
}

/* Takes the next token; false at the end of the text or of an argument, or after a refusal. */
static bool take(struct expander *expander, struct macro_token *token)
{
    struct layer *const layer = current_layer(expander);

    if (expander->expansion->refusal ||
        !(layer ? layer->rest.count : take_from_text(expander, token)))
        return false;
    if (layer) {
        *token = *layer->rest.items++;
        layer->rest.count--;
    }
    expander->step = layer ? layer->step : MACRO_NONE;
    expander->argument = layer ? layer->argument : MACRO_NONE;
    macro_add_space(expander->space, token);
    expander->space = (struct macro_space){0};
    return true;
}

/* Returns the index of a name among the expansion's. It keeps the meaning that it first had. */
static size_t look_up(struct expander *expander, const struct macro_token *token)
{
    const struct macro_scope *const scope = expander->scope;
    struct macro_expansion *const expansion = expander->expansion;

    expander->key.length = 0;
    buf_add(&expander->key, token->token.text, token->token.length);
    const struct map_entry *const entry = map_enter(&expansion->name_indices, expander->key.data);
    const size_t index = (size_t)(entry - expansion->name_indices.entries);
    if (index == expansion->name_count) {
        const struct macro *macro =
            trace_macro(scope->trace, entry->key, token->token.length, expander->moment);
        if (scope->lookup)
            macro = scope->lookup(entry->key, macro, scope->context);
        expander->definitions = mem_grow(expander->definitions, index, sizeof(struct definition *));
        *MEM_APPEND(expansion->names, expansion->name_count) =
            (struct macro_name){entry->key, macro, .step = expander->step, .made_by = token->step};
    }
    expansion->names[index].pasted |= token->pasted;
    return index;
}

/* A name that is met while its macro is open is blocked for good, even where it is scanned again
 * later. With `#define N N + 1`, ID(N) is N + 1, though N is closed when ID's body is scanned. */
static void block_if_open(struct expander *expander, struct macro_token *token, size_t name)
{
    const struct definition *const definition = expander->definitions[name];

    if (token->blocked || !definition || !definition->is_open)
        return;
    token->blocked = true;
    macro_note(expander->expansion, expander->step,
               (struct macro_note){NOTE_BLOCKED, .subject = token->token});
}

/* Appends the tokens from the ( that comes next to its ). They may lie beyond the replacement that
 * held the name: with `#define ALIAS F`, ALIAS(1) calls F. */
static void take_parentheses(struct expander *expander, struct macro_tokens *call)
{
    struct macro_expansion *const expansion = expander->expansion;
    size_t depth = 0;

    for (struct macro_token token; take(expander, &token);) {
        if (token.token.kind == TOKEN_NAME) {
            expander->key.length = 0;
            buf_add(&expander->key, token.token.text, token.token.length);
            const struct map_entry *const met =
                map_find(&expansion->name_indices, expander->key.data);
            if (met)
                block_if_open(expander, &token, (size_t)(met - expansion->name_indices.entries));
        }
        macro_add(call, token);
        macro_spend(expansion, 1);
        depth += lex_is(&token.token, "(");
        if (lex_is(&token.token, ")") && --depth == 0)
            return;
    }
    macro_refuse(expansion, mem_format("the arguments of %.*s have no closing parenthesis",
                                       (int)call->items->token.length, call->items->token.text));
}

/* With `#define F(...)`, F() could have one empty argument or none. The standard says one, so both
 * compilers keep the comma of `, ## __VA_ARGS__` under -std=c99, and drop it under -std=gnu99. */
static bool follows_standard(const struct trace *trace)
{
    static const char strict[] = "__STRICT_ANSI__", c99[] = "__STDC_VERSION__";

    return trace_macro(trace, strict, sizeof strict - 1, trace->macro_count) &&
           (!trace->dialect.clang || trace_macro(trace, c99, sizeof c99 - 1, trace->macro_count));
}

/* Gives a step, whose call has been collected, an argument for each parameter. The expansion is
 * refused if the call has too many or too few.
 * Commas part the arguments, except inside parentheses, or once the ... has been reached. No other
 * bracket protects them: F({1, 2}) has two. */
static void split_arguments(const struct trace *trace, const struct definition *definition,
                            struct macro_step *step, struct macro_expansion *expansion)
{
    const size_t wanted = definition->parameter_count;
    const struct macro_tokens call = step->call;
    size_t found = 0, first = 2, depth = 0;

    step->arguments = mem_alloc(wanted, sizeof *step->arguments);
    step->argument_count = wanted;
    for (size_t at = first; at < call.count; at++) {
        const struct token *const token = &call.items[at].token;
        const bool takes_rest = definition->is_variadic && found + 1 == wanted;
        if (at + 1 == call.count || (depth == 0 && !takes_rest && lex_is(token, ","))) {
            call.items[first].firm_gap = false;
            if (found < wanted)
                step->arguments[found].written = macro_slice(call, first, at);
            found++;
            first = at + 1;
        }
        depth += lex_is(token, "(");
        depth -= lex_is(token, ")");
    }
    for (size_t i = 0; i < wanted; i++)
        step->arguments[i].parameter = definition->parameters[i].name;
    const bool is_empty = call.count == 3;
    if (definition->is_variadic &&
        (found + 1 == wanted || (wanted == 1 && is_empty && !follows_standard(trace))))
        step->arguments[wanted - 1].omitted = true;
    else if (found != wanted && !(wanted == 0 && is_empty))
        macro_refuse(expansion, mem_format("%s%s is given %zu argument%s", step->macro->name,
                                           step->macro->parameters, found, text_plural(found)));
}

/* The macro is not yet open, so it can be called in its own argument: MAX(MAX(a, b), c). */
static void expand_argument(struct expander *expander, uint32_t index, uint32_t which)
{
    struct macro_expansion *const expansion = expander->expansion;
    const struct macro_step step = expansion->steps[index];
    struct macro_argument *const argument = &step.arguments[which];
    const size_t depth = expander->depth;

    if (argument->written.count == 0 || expansion->refusal)
        return;
    if (expander->nesting == MACRO_MOST_NESTING) {
        macro_refuse_depth(expansion);
        return;
    }
    const size_t to_end = (size_t)(step.call.items + step.call.count - argument->written.items);
    expander->nesting++;
    push_layer(expander, (struct layer){argument->written, .step = index, .argument = which});
    scan(expander, (struct sink){&argument->expanded, step.at + step.removed - to_end});
    while (expander->depth > depth)
        pop_layer(expander);
    expander->nesting--;
    argument->trailing = expander->space;
    expander->space = (struct macro_space){0};
    expansion->steps[index].removed +=
        (uint32_t)(argument->expanded.count - argument->written.count);
}

/* Returns a step for a name that has just been taken. */
static struct macro_step start_step(const struct expander *expander, struct macro_token name,
                                    struct sink sink)
{
    const uint32_t parent = expander->step;
    struct macro_step step = {
        .parent = parent,
        .argument = expander->argument,
        .depth = parent == MACRO_NONE ? 0 : expander->expansion->steps[parent].depth + 1,
        .at = (uint32_t)(sink.offset + sink.tokens->count)};

    macro_add(&step.call, name);
    return step;
}

static uint32_t add_step(const struct expander *expander, struct macro_step step)
{
    struct macro_expansion *const expansion = expander->expansion;

    macro_spend(expansion, (sizeof step + step.argument_count * sizeof *step.arguments) /
                               sizeof(struct macro_token));
    step.removed = (uint32_t)step.call.count;
    *MEM_APPEND(expansion->steps, expansion->step_count) = step;
    return expansion->step_count - 1;
}

static void replace_macro(struct expander *expander, struct definition *definition,
                          struct macro_step step)
{
    struct macro_expansion *const expansion = expander->expansion;
    struct layer layer = {.definition = definition, .argument = MACRO_NONE};

    step.macro = definition->macro;
    if (*step.macro->parameters) {
        take_parentheses(expander, &step.call);
        split_arguments(expander->scope->trace, definition, &step, expansion);
    }
    layer.step = add_step(expander, step);
    for (uint32_t i = 0; i < step.argument_count; i++)
        if (definition->parameters[i].is_expanded)
            expand_argument(expander, layer.step, i);
    layer.rest = substitute(&(struct substitution){definition, step.arguments,
                                                   expander->scope->trace->dialect,
                                                   *step.call.items, expansion, layer.step, NULL},
                            &layer.trailing);
    expansion->steps[layer.step].replacement = layer.rest;
    expansion->steps[layer.step].order = expander->edits++;
    push_layer(expander, layer);
}

/* Ends a step whose replacement is one token, and takes over that token's text. */
static void give_value(struct expander *expander, struct macro_step step, char *value,
                       struct sink sink)
{
    struct macro_token made = {
        macro_spell(expander->expansion, value, expander->scope->trace->dialect),
        .step = expander->expansion->step_count};

    made.token.gap = step.call.items->token.gap;
    made.firm_gap = step.call.items->firm_gap;
    made.token.line = step.call.items->token.line;
    macro_add(&step.replacement, made);
    macro_add(sink.tokens, made);
    step.order = expander->edits++;
    add_step(expander, step);
}

/* Only the compiler knows what __COUNTER__ or __has_include(<x.h>) comes to. Without its word, the
 * call stays as it is. */
static void replace_computed(struct expander *expander, const struct macro *macro,
                             struct macro_step step, struct sink sink)
{
    const struct macro_scope *const scope = expander->scope;

    step.kind = STEP_COMPUTED;
    step.macro = macro;
    if (!text_ends(macro->name, "__") && sees(expander, "("))
        take_parentheses(expander, &step.call);
    char *const value = scope->compute ? scope->compute(step.call, scope->compute_context) : NULL;
    if (value) {
        give_value(expander, step, value, sink);
        return;
    }
    for (size_t i = 0; i < step.call.count; i++)
        step.call.items[i].blocked = true;
    macro_add_all(sink.tokens, step.call);
    expander->expansion->unknown++;
    free(step.call.items);
}

/* The operand of `defined X` or `defined(X)` is not expanded. Both compilers also honour a
 * `defined` that a macro gives, but not while an argument is being expanded. */
static void replace_defined(struct expander *expander, struct macro_step step, struct sink sink)
{
    const size_t length = sees(expander, "(") ? 4 : 2;

    for (struct macro_token token; step.call.count < length && take(expander, &token);)
        macro_add(&step.call, token);
    if (step.call.count < length || step.call.items[length / 2].token.kind != TOKEN_NAME) {
        macro_refuse(expander->expansion, mem_strdup("`defined` is not followed by a name"));
        free(step.call.items);
        return;
    }
    const size_t name = look_up(expander, &step.call.items[length / 2]);
    expander->expansion->names[name].tested = true;
    step.kind = STEP_DEFINED;
    step.macro = expander->expansion->names[name].macro;
    give_value(expander, step, mem_strdup(step.macro && step.macro->body ? "1" : "0"), sink);
}

/* Replaces a name that has just been taken; false if it is to stay. */
static bool replace(struct expander *expander, struct macro_token *token, struct sink sink)
{
    struct macro_expansion *const expansion = expander->expansion;

    if (expander->scope->is_condition && lex_is(&token->token, "defined")) {
        if (expander->nesting == 0)
            replace_defined(expander, start_step(expander, *token, sink), sink);
        return expander->nesting == 0;
    }
    const size_t name = look_up(expander, token);
    const struct macro *const macro = expansion->names[name].macro;
    block_if_open(expander, token, name);
    if (!macro || !macro->body || token->blocked || lex_is(&token->token, "_Pragma"))
        return false;
    /* Without a ( the name is an ordinary one. That is how (getc)(file) calls the function. */
    if (*macro->parameters && !sees(expander, "(")) {
        if (expander->nesting == 0)
            macro_note(expansion, expander->step,
                       (struct macro_note){NOTE_NOT_CALLED, .subject = token->token});
        return false;
    }
    expansion->names[name].expanded = true;
    if (macro->computed) {
        replace_computed(expander, macro, start_step(expander, *token, sink), sink);
        return true;
    }
    if (!expander->definitions[name])
        expander->definitions[name] = definition_parse(macro, expander->scope->trace->dialect);
    replace_macro(expander, expander->definitions[name], start_step(expander, *token, sink));
    return true;
}

/* _Pragma("pack(1)") is a #pragma that a macro can give. It acts only once it reaches the result,
 * since an argument may yet be dropped or stringified. We mark it there, and leave it in. */
static void mark_pragma(const struct expander *expander)
{
    const struct macro_tokens result = expander->expansion->result;
    struct macro_token *const last = result.count >= 4 ? &result.items[result.count - 4] : NULL;

    if (!last || !lex_is(&last[0].token, "_Pragma") || !lex_is(&last[1].token, "(") ||
        last[2].token.kind != TOKEN_LITERAL || !lex_is(&last[3].token, ")"))
        return;
    last[0].pragma = last[1].pragma = last[2].pragma = last[3].pragma = true;
    macro_note(expander->expansion, last->step,
               (struct macro_note){NOTE_PRAGMA, .subject = last[2].token});
}

/* Takes one token, and replaces it or passes it on; false if there is none. */
static bool advance(struct expander *expander, struct sink sink)
{
    struct macro_token token;

    if (!take(expander, &token))
        return false;
    if (token.token.kind == TOKEN_NAME && replace(expander, &token, sink))
        return true;
    macro_spend(expander->expansion, 1);
    macro_add(sink.tokens, token);
    if (expander->nesting == 0)
        mark_pragma(expander);
    return true;
}

static void scan(struct expander *expander, struct sink sink)
{
    while (advance(expander, sink))
        continue;
}

/* Scans the text's next token, and all that follows from it; false if there is none. */
static bool scan_call(struct expander *expander)
{
    struct macro_expansion *const expansion = expander->expansion;
    struct macro_call call = {.step = expansion->step_count,
                              .first = next_index(expander),
                              .result_first = expansion->result.count};

    do {
        if (!advance(expander, (struct sink){&expansion->result, 0}))
            return false;
    } while (current_layer(expander));
    call.end = expansion->used;
    call.result_end = expansion->result.count;
    if (expansion->step_count > call.step)
        *MEM_APPEND(expansion->calls, expansion->call_count) = call;
    return true;
}

struct macro_expansion macro_expand(const struct macro_scope *scope, const struct token *tokens,
                                    size_t count)
{
    struct macro_expansion expansion = {0};
    struct expander expander = {scope, &expansion, tokens, count, .moment = scope->moment};

    while (!(scope->one_line && pass_newline(&expander)) && scan_call(&expander))
        continue;
    for (size_t i = 0; i < expansion.name_count; i++)
        if (expander.definitions[i])
            definition_free(expander.definitions[i]);
    free(expander.definitions);
    free(expander.layers);
    buf_free(&expander.key);
    return expansion;
}

static const struct macro *no_macro(const char *name, const struct macro *traced, void *context)
{
    (void)name, (void)traced, (void)context;
    return NULL;
}

struct macro_expansion macro_expand_none(const struct trace *trace, const struct token *tokens,
                                         size_t count)
{
    return macro_expand(&(struct macro_scope){trace, .lookup = no_macro}, tokens, count);
}
