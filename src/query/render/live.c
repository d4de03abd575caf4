#include "query/render/live.h"

#include "base/mem.h"
#include "base/sorted.h"
#include "lang/macro/tokens.h"

#include <string.h>

static void add(struct tokens *tokens, struct token token)
{
    *MEM_APPEND(tokens->items, tokens->count) = token;
}

static void add_newline(struct tokens *tokens, uint32_t line)
{
    add(tokens, (struct token){.text = "\n", .length = 1, .line = line, .kind = TOKEN_NEWLINE});
}

static struct tokens finished(struct tokens tokens)
{
    add(&tokens, (struct token){.text = "", .line = UINT32_MAX});
    tokens.count--;
    return tokens;
}

static void add_text(struct tokens *tokens, struct lexer lexer)
{
    for (struct token token; (token = lex_next(&lexer)).kind != TOKEN_END;)
        add(tokens, token);
    if (tokens->count > 0 && tokens->items[tokens->count - 1].kind != TOKEN_NEWLINE)
        add_newline(tokens, lexer.line);
}

static void add_include(struct tokens *tokens, const struct source *source,
                        const struct directive *directive)
{
    const char *const text = source->text.data + directive->start;
    uint32_t length = directive->end - directive->start;

    while (text[length - 1] == '\n' || text[length - 1] == '\r')
        length--;
    add(tokens, (struct token){text, length, 0, directive->first_line, TOKEN_INCLUDE});
    add_newline(tokens, directive->next_line - 1);
}

struct tokens live_written(const struct inclusion *inclusion)
{
    const struct source *const source = inclusion->source;
    struct tokens tokens = {0};
    uint32_t done = 0, line = 1;

    for (uint32_t i = 0; i < source->directive_count; i++) {
        const struct directive *const directive = &source->directives[i];
        if (done < directive->start)
            add_text(&tokens, source_lexer(source, done, directive->start, line));
        if (directive->kind == DIRECTIVE_INCLUDE)
            add_include(&tokens, source, directive);
        done = directive->end;
        line = directive->next_line;
        if (directive->kind < DIRECTIVE_ENDIF && !inclusion->taken[i]) {
            done = source->directives[directive->next].start;
            i = directive->next - 1;
        }
    }
    add_text(&tokens, source_lexer(source, done, (uint32_t)source->text.length, line));
    return finished(tokens);
}

/* GCC breaks a line around what a system header's macro gives, and the spacing there is lost. */
static bool looks_joined(const struct tokens *tokens, const struct token *next)
{
    const struct token *const last = tokens->count ? &tokens->items[tokens->count - 1] : NULL;

    return last && ((last->kind == TOKEN_SIGN && strchr("([", *last->text)) ||
                    (next->kind == TOKEN_SIGN && strchr(")],;", *next->text)));
}

struct tokens live_printed(const struct trace *trace, const struct inclusion *inclusion)
{
    struct dialect dialect = trace->dialect;
    struct tokens tokens = {0};
    uint32_t line = 1;

    dialect.trigraphs = false;
    for (size_t i = 0; i < inclusion->piece_count; i++) {
        const struct piece *const piece = &inclusion->pieces[i];
        struct lexer lexer = lex_start(piece->text, piece->length, dialect);
        const bool is_directive = piece->text[0] == '#';
        line = piece->line > line ? piece->line : line;
        if (is_directive)
            add_newline(&tokens, line);
        for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
            const bool first = token.text - token.gap == piece->text;
            token.gap = first ? !looks_joined(&tokens, &token) : token.gap > 0;
            token.line = line;
            add(&tokens, token);
        }
        if (is_directive)
            add_newline(&tokens, line);
    }
    return finished(tokens);
}

size_t live_find_line(const struct tokens *tokens, uint32_t line)
{
    return SORTED_FIND(tokens->items, tokens->count, line, line);
}

size_t live_skip_blank(const struct tokens *tokens, size_t at)
{
    while (tokens->items[at].kind == TOKEN_COMMENT || tokens->items[at].kind == TOKEN_NEWLINE)
        at++;
    return at;
}

struct tokens snippet_tokens(const char *text, struct dialect dialect, uint32_t line)
{
    struct lexer lexer = lex_start(text, strlen(text), dialect);
    struct tokens tokens = {0};

    for (struct token token; (token = lex_next(&lexer)).kind != TOKEN_END;) {
        token.line = line;
        add(&tokens, token);
    }
    return finished(tokens);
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
