#include "lang/syntax/mention.h"

#include "lang/syntax/directive.h"

#include <stdlib.h>
#include <string.h>

/* Follows the directives up to the token. False if that is the name of a directive, a header or a
 * macro's parameter. */
static bool place(struct mention *mention)
{
    const struct source *const source = mention->source;
    const uint32_t offset = (uint32_t)(mention->token.text - source->text.data);

    for (;
         mention->next < source->directive_count && source->directives[mention->next].end <= offset;
         mention->next++) {
        const struct directive *const passed = &source->directives[mention->next];
        mention->branch = passed->kind <= DIRECTIVE_ELSE ? mention->next : passed->parent;
    }
    mention->directive = NULL;
    mention->role = MENTION_CODE;
    if (mention->next == source->directive_count ||
        offset < source->directives[mention->next].start)
        return true;
    const struct directive *const directive = mention->directive =
        &source->directives[mention->next];
    const struct token subject = directive_subject(source, directive);
    if (directive->kind <= DIRECTIVE_ELIF)
        mention->role = MENTION_TEST;
    else if (directive->kind == DIRECTIVE_DEFINE)
        mention->role = subject.text == mention->token.text ? MENTION_DEFINED : MENTION_BODY;
    else if (directive->kind == DIRECTIVE_OTHER && directive_is(source, directive, "undef"))
        mention->role = MENTION_UNDEF;
    else if (directive->kind != DIRECTIVE_INCLUDE || subject.kind != TOKEN_NAME)
        return false;
    return offset >= directive->operands &&
           !directive_has_parameter(source, directive, &mention->token);
}

bool mention_next(struct mention *mention)
{
    const struct source *const source = mention->source;
    const struct token *const token = &mention->token;

    if (!token->text) {
        mention->lexer = source_lexer(source, 0, (uint32_t)source->text.length, 1);
        mention->branch = SOURCE_NONE;
        mention->token = mention->before[0] = (struct token){"", .kind = TOKEN_NEWLINE};
    }
    do {
        mention->before[1] = mention->before[0];
        mention->before[0] = *token;
        mention->token = lex_code(&mention->lexer);
    } while (token->kind != TOKEN_END && (token->kind != TOKEN_NAME || !place(mention)));
    if (token->kind == TOKEN_END) {
        buf_free(&mention->name);
        return false;
    }
    char *const joined = memchr(token->text, '\\', token->length) ? lex_spelling(token) : NULL;
    mention->name.length = 0;
    buf_add(&mention->name, joined ? joined : token->text, joined ? strlen(joined) : token->length);
    free(joined);
    return true;
}
