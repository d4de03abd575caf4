#include "front/lsp/spot.h"

#include "base/mem.h"
#include "front/lsp/position.h"
#include "lang/syntax/directive.h"
#include "query/render/active.h"

#include <stdlib.h>
#include <string.h>

static void add(struct tokens *tokens, struct token token)
{
    *MEM_APPEND(tokens->items, tokens->count) = token;
}

static void finish(struct tokens *tokens)
{
    add(tokens, (struct token){.text = "", .line = UINT32_MAX});
    tokens->count--;
}

/* Arguments with a directive among them, or with no end, are left out. */
static void read_call(struct spot *spot, struct token name)
{
    const struct source *const source = spot->source;
    struct lexer lexer = source_lexer(
        source, (uint32_t)(name.text - source->text.data) + name.length,
        spot->directive ? spot->directive->end : (uint32_t)source->text.length, name.line);
    long depth = 0;

    add(&spot->call, name);
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_NEWLINE)
            continue;
        if ((depth == 0 && !lex_is(&token, "(")) || (!spot->directive && lex_is_hash(&token)))
            break;
        add(&spot->call, token);
        depth += lex_is(&token, "(") - lex_is(&token, ")");
        if (depth == 0)
            break;
    }
    if (depth > 0)
        spot->call.count = 1;
    finish(&spot->call);
}

/* A directive's own name, a parameter and a part of <a/b.h> are never macros. */
static bool may_be_macro(const struct spot *spot, const struct token *token)
{
    const struct directive *const directive = spot->directive;

    if (token->kind != TOKEN_NAME || !directive)
        return token->kind == TOKEN_NAME;
    const struct token first = directive_subject(spot->source, directive);
    return token->text >= spot->source->text.data + directive->operands &&
           !directive_has_parameter(spot->source, directive, token) &&
           !(directive->kind == DIRECTIVE_INCLUDE && lex_is(&first, "<"));
}

static void find(struct spot *spot, const struct source *source)
{
    const uint32_t line = position_line(spot->position);
    const char *const cursor = source->text.data + position_offset(&source->text, spot->position);
    const struct source_place start = source_logical_line(source, line, false);
    struct lexer lexer =
        source_lexer(source, start.offset, (uint32_t)source->text.length, start.line);

    spot_free(spot);
    spot->source = source;
    spot->line = line;
    spot->directive = directive_at(source, line);
    for (struct token token = {0}; token.kind != TOKEN_NEWLINE;) {
        if ((token = lex_next(&lexer)).kind == TOKEN_END)
            break;
        add(&spot->written, token);
        if (token.text <= cursor && cursor <= token.text + token.length && !spot->name &&
            may_be_macro(spot, &token)) {
            spot->name = lex_spelling(&token);
            read_call(spot, token);
        }
    }
    finish(&spot->written);
}

bool spot_reach(struct spot *spot, const struct visit *visit)
{
    const struct source *const source = visit->inclusion->source;

    if (spot->source != source)
        find(spot, source);
    return active_is_live(visit->inclusion->taken, spot->directive
                                                       ? spot->directive->parent
                                                       : source_branch_at(source, spot->line));
}

uint32_t spot_moment(const struct spot *spot, const struct visit *visit)
{
    const struct directive *const directive = spot->directive;

    if (directive && directive_is(spot->source, directive, "define"))
        return trace_moment(visit->inclusion, directive->next_line);
    return trace_moment(visit->inclusion, directive ? directive->first_line : spot->line);
}

const struct macro *spot_macro(const struct spot *spot, const struct visit *visit)
{
    const struct macro *const macro =
        spot->name
            ? trace_macro(visit->trace, spot->name, strlen(spot->name), spot_moment(spot, visit))
            : NULL;

    return macro && macro->body ? macro : NULL;
}

json_t *spot_range(const struct spot *spot)
{
    const struct token *const name = spot->call.items;
    struct ruler ruler = {.text = &spot->source->text};

    return position_span(&ruler, name->line, name->text, name->length);
}

void spot_free(struct spot *spot)
{
    const struct spot old = *spot;

    *spot = (struct spot){.position = old.position};
    free(old.written.items);
    free(old.call.items);
    free(old.name);
}
