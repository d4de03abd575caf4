#include "lang/macro/reader.h"

#include "base/mem.h"

#include <string.h>

void reader_push(struct reader *reader, struct layer layer)
{
    if (reader->depth == reader->room) {
        reader->room = reader->room * 2 + 16;
        reader->layers = mem_resize(reader->layers, reader->room, sizeof layer);
    }
    reader->layers[reader->depth++] = layer;
    if (layer.definition)
        layer.definition->is_open = true;
}

void reader_pop(struct reader *reader)
{
    const struct layer *const layer = &reader->layers[--reader->depth];

    if (layer->definition)
        layer->definition->is_open = false;
    reader->space = macro_join_space(reader->space, layer->trailing);
}

/* Returns the layer to read from, or NULL for the text. A replacement is left only when a token
 * beyond it is wanted, so its last token is still inside it: `#define X X` does not loop. An
 * argument is never left, since it is expanded as if nothing followed it. */
static struct layer *current_layer(struct reader *reader)
{
    for (; reader->depth > 0; reader_pop(reader)) {
        struct layer *const layer = &reader->layers[reader->depth - 1];
        if (layer->rest.count > 0 || !layer->definition)
            return layer;
    }
    return NULL;
}

bool reader_is_at_text(struct reader *reader)
{
    return !current_layer(reader);
}

size_t reader_next_index(const struct reader *reader)
{
    return macro_next_code(reader->text, reader->count, reader->expansion->used, false);
}

bool reader_ends_line(struct reader *reader)
{
    const size_t at = macro_next_code(reader->text, reader->count, reader->expansion->used, true);

    if (at == reader->count || reader->text[at].kind != TOKEN_NEWLINE)
        return false;
    reader->expansion->used = at + 1;
    return true;
}

/* A directive stands among the tokens, or has left a hole in their text. */
static bool passes_directive(const struct reader *reader, size_t end)
{
    for (const struct token *token = reader->text + reader->expansion->used;
         token < reader->text + end; token++)
        if (token->kind > TOKEN_COMMENT ||
            (token->kind == TOKEN_NEWLINE &&
             token->text + token->length != token[1].text - token[1].gap))
            return true;
    return false;
}

bool reader_sees(struct reader *reader, const char *spelling)
{
    const struct layer *const layer = current_layer(reader);

    if (layer)
        return layer->rest.count > 0 && lex_is(&layer->rest.items->token, spelling);
    const size_t at = reader_next_index(reader);
    return at < reader->count && lex_is(&reader->text[at], spelling) &&
           !passes_directive(reader, at);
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

static bool take_from_text(struct reader *reader, struct macro_token *taken)
{
    struct macro_expansion *const expansion = reader->expansion;
    const size_t at = reader_next_index(reader);
    const bool skipped = at > expansion->used;

    expansion->used = at + (at < reader->count);
    if (at == reader->count)
        return false;
    struct token token = reader->text[at];
    token.gap = skipped || has_space(&token);
    if (is_continued(&token)) {
        char *const joined = lex_spelling(&token);
        strvec_adopt(&expansion->spellings, joined);
        token.text = joined;
        token.length = (uint32_t)strlen(joined);
    }
    if (reader->scope->inclusion)
        reader->moment = trace_moment(reader->scope->inclusion, token.line);
    *taken = (struct macro_token){.token = token, .step = MACRO_NONE, .own_gap = token.gap > 0};
    return true;
}

bool reader_take(struct reader *reader, struct macro_token *token)
{
    struct layer *const layer = current_layer(reader);

    if (reader->expansion->refusal || !(layer ? layer->rest.count : take_from_text(reader, token)))
        return false;
    if (layer) {
        *token = *layer->rest.items++;
        layer->rest.count--;
    }
    reader->step = layer ? layer->step : MACRO_NONE;
    reader->argument = layer ? layer->argument : MACRO_NONE;
    macro_add_space(reader->space, token);
    reader->space = (struct macro_space){0};
    return true;
}
