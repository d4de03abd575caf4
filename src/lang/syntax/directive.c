#include "lang/syntax/directive.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

const struct directive *directive_at(const struct source *source, uint32_t line)
{
    for (uint32_t i = 0; i < source->directive_count; i++)
        if (line < source->directives[i].next_line)
            return line >= source->directives[i].first_line ? &source->directives[i] : NULL;
    return NULL;
}

bool directive_is(const struct source *source, const struct directive *directive, const char *name)
{
    struct lexer lexer = source_lexer(source, directive->start, directive->operands, 1);

    lex_code(&lexer); /* the # */
    const struct token word = lex_code(&lexer);
    return lex_is(&word, name);
}

struct token directive_subject(const struct source *source, const struct directive *directive)
{
    struct lexer lexer = source_operands(source, directive);
    return lex_code(&lexer);
}

bool directive_has_parameter(const struct source *source, const struct directive *directive,
                             const struct token *name)
{
    struct lexer lexer = source_operands(source, directive);
    const struct token subject = lex_code(&lexer);
    struct token token = lex_code(&lexer);

    if (directive->kind != DIRECTIVE_DEFINE || !lex_is(&token, "(") ||
        token.text != subject.text + subject.length)
        return false;
    while (token.kind > TOKEN_NEWLINE && !lex_is(&token, ")") && !lex_same(&token, name))
        token = lex_code(&lexer);
    return lex_same(&token, name) && name->text != subject.text;
}

struct directive_macro directive_macro(const struct source *source,
                                       const struct directive *directive)
{
    const struct token subject = directive_subject(source, directive);
    char *const whole = source_directive_text(source, directive);
    char *const name = subject.kind == TOKEN_NAME ? lex_spelling(&subject) : mem_strdup("");
    const char *const rest = *name ? strchr(whole, ' ') + 1 + strlen(name) : "";
    const size_t length = *rest == '(' && strchr(rest, ')') ? strcspn(rest, ")") + 1 : 0;
    const char *const body = rest + length + (rest[length] == ' ');
    const struct directive_macro macro = {name, mem_strndup(rest, length),
                                          directive->kind == DIRECTIVE_DEFINE ? mem_strdup(body)
                                                                              : NULL};

    free(whole);
    return macro;
}

struct token *directive_condition(const struct source *source, const struct directive *directive,
                                  size_t *count)
{
    struct lexer lexer = source_operands(source, directive);
    struct token *tokens = NULL;

    *count = 0;
    if (directive_is(source, directive, "if") || directive_is(source, directive, "elif")) {
        for (struct token token; (token = lex_code(&lexer)).kind > TOKEN_NEWLINE;)
            *MEM_APPEND(tokens, *count) = token;
        return tokens;
    }
    if (directive_is(source, directive, "ifndef") || directive_is(source, directive, "elifndef"))
        *MEM_APPEND(tokens, *count) = (struct token){"!", 1, .kind = TOKEN_SIGN};
    *MEM_APPEND(tokens, *count) = (struct token){"defined", 7, .kind = TOKEN_NAME};
    *MEM_APPEND(tokens, *count) = lex_code(&lexer);
    return tokens;
}

char *directive_branch_text(const struct source *source, const struct directive *branch)
{
    char *const own = source_directive_text(source, branch);

    if (branch->kind == DIRECTIVE_IF)
        return own;
    char *const first = source_directive_text(source, &source->directives[branch->group]);
    char *const both = branch->kind == DIRECTIVE_ELSE ? mem_format("#else of %s", first)
                                                      : mem_format("%s, after %s", own, first);
    free(own);
    free(first);
    return both;
}

char *directive_chain_text(const struct source *source, const struct directive *branch)
{
    struct buf chain = {0};

    for (;; branch = &source->directives[branch->parent]) {
        char *const link = directive_branch_text(source, branch);
        buf_format(&chain, "%s%s", chain.length > 0 ? ", inside " : "", link);
        free(link);
        if (branch->parent == SOURCE_NONE || (branch->parent == 0 && source->guarded))
            return buf_take(&chain);
    }
}

char *directive_header(const struct source *source, const struct directive *directive,
                       bool *is_quoted)
{
    const char *const open = directive_subject(source, directive).text;

    *is_quoted = *open == '"';
    if (!*is_quoted && *open != '<')
        return NULL;
    return mem_strndup(open + 1, strcspn(open + 1, *is_quoted ? "\"\r\n" : ">\r\n"));
}
