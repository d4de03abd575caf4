#include "lang/macro/definition.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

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

static void find_option(struct definition *definition, size_t at)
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
static void find_operators(struct definition *definition)
{
    struct body_token *const body = definition->body;

    for (size_t i = 0; i < definition->length; i++) {
        if (definition->is_variadic && lex_is(&body[i].token, "__VA_OPT__"))
            find_option(definition, i);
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
    find_operators(definition);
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
