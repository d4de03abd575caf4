#include "lang/syntax/source.h"

#include "base/mem.h"
#include "base/sorted.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    enum directive_kind kind;
} kinds[] = {
    {"define", DIRECTIVE_DEFINE},   {"undef", DIRECTIVE_OTHER},
    {"if", DIRECTIVE_IF},           {"ifdef", DIRECTIVE_IF},
    {"ifndef", DIRECTIVE_IF},       {"elif", DIRECTIVE_ELIF},
    {"elifdef", DIRECTIVE_ELIF},    {"elifndef", DIRECTIVE_ELIF},
    {"else", DIRECTIVE_ELSE},       {"endif", DIRECTIVE_ENDIF},
    {"include", DIRECTIVE_INCLUDE}, {"include_next", DIRECTIVE_INCLUDE},
    {"import", DIRECTIVE_INCLUDE},  {"line", DIRECTIVE_LINE},
    {"error", DIRECTIVE_OTHER},     {"warning", DIRECTIVE_OTHER},
    {"assert", DIRECTIVE_OTHER},    {"unassert", DIRECTIVE_OTHER},
};

struct scan {
    struct source *source;
    struct lexer lexer;
    uint32_t branch;  /* the innermost open one */
    bool has_outside; /* some code lies outside every conditional */
};

static uint32_t offset_of(const struct scan *scan)
{
    return (uint32_t)(scan->lexer.at - scan->source->text.data);
}

static bool ends_line(const struct token *token)
{
    return token->kind == TOKEN_NEWLINE || token->kind == TOKEN_END;
}

/* Reads what follows a #, and tells whether it names a directive that gmpp follows. */
static bool read_kind(struct scan *scan, enum directive_kind *kind)
{
    struct lexer ahead = scan->lexer;
    const struct token name = lex_code(&ahead);

    if (name.kind != TOKEN_NAME) {
        *kind = ends_line(&name) ? DIRECTIVE_OTHER : DIRECTIVE_LINE;
        return ends_line(&name) || (name.kind == TOKEN_NUMBER && !ahead.dialect.assembler);
    }
    scan->lexer = ahead;
    scan->source->embeds |= lex_is(&name, "embed");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        *kind = kinds[i].kind;
        if (lex_is(&name, kinds[i].name))
            return true;
    }
    const struct token word = lex_code(&ahead);
    *kind = lex_is(&word, "push_macro") ? DIRECTIVE_PUSH_MACRO : DIRECTIVE_POP_MACRO;
    return lex_is(&name, "pragma") && (lex_is(&word, "push_macro") || lex_is(&word, "pop_macro"));
}

/* Nothing between an #include's angle brackets opens a comment or a literal. */
static void skip_header_name(struct lexer *lexer)
{
    const char *const open = lexer->at + strspn(lexer->at, " \t");
    const char *const close = open + strcspn(open, ">\r\n");

    if (*open == '<' && *close == '>')
        lexer->at = close + 1;
}

static void finish_line(struct scan *scan, struct token token, bool is_condition)
{
    for (; !ends_line(&token); token = lex_next(&scan->lexer))
        if (token.kind == TOKEN_NAME && !is_condition && lex_is(&token, "__COUNTER__"))
            scan->source->uses_counter = true;
    scan->source->line_count = token.line;
}

static void add_directive(struct scan *scan, struct directive directive)
{
    struct source *const source = scan->source;
    const uint32_t index = source->directive_count;

    directive.parent = scan->branch;
    directive.group = directive.next = SOURCE_NONE;
    if (directive.kind == DIRECTIVE_IF) {
        directive.group = scan->branch = index;
    } else if (directive.kind <= DIRECTIVE_ENDIF && scan->branch == SOURCE_NONE) {
        source->unbalanced = directive.line;
        return;
    } else if (directive.kind <= DIRECTIVE_ENDIF) {
        struct directive *const before = &source->directives[scan->branch];
        before->next = index;
        directive.group = before->group;
        directive.parent = before->parent;
        scan->branch = directive.kind == DIRECTIVE_ENDIF ? before->parent : index;
    }
    *MEM_APPEND(source->directives, source->directive_count) = directive;
}

static void scan_line(struct scan *scan)
{
    struct directive directive = {.start = offset_of(scan), .first_line = scan->lexer.line};
    const struct token first = lex_code(&scan->lexer);

    if (!lex_is_hash(&first) || !read_kind(scan, &directive.kind)) {
        scan->has_outside |= !ends_line(&first) && scan->branch == SOURCE_NONE;
        finish_line(scan, first, false);
        return;
    }
    directive.line = first.line;
    directive.operands = offset_of(scan);
    if (directive.kind == DIRECTIVE_INCLUDE)
        skip_header_name(&scan->lexer);
    finish_line(scan, first, directive.kind <= DIRECTIVE_ENDIF);
    directive.end = offset_of(scan);
    directive.next_line = scan->source->line_count + 1;
    add_directive(scan, directive);
}

/* A guard is one branch around the whole file, which defines the macro that it tests. */
static bool has_guard(const struct source *source)
{
    const struct directive *const first = source->directives;
    struct token name = {0};

    if (source->directive_count < 3 || first->next != source->directive_count - 1)
        return false;
    struct lexer lexer = source_operands(source, first);
    for (struct token token; token = lex_code(&lexer), !ends_line(&token);) {
        if (lex_is(&token, "defined") || strchr("!()", *token.text))
            continue;
        if (name.text)
            return false;
        name = token;
    }
    for (uint32_t i = 1; name.text && i < first->next; i++) {
        lexer = source_operands(source, &first[i]);
        const struct token defined = lex_code(&lexer);
        if (first[i].kind == DIRECTIVE_DEFINE && lex_same(&defined, &name))
            return true;
    }
    return false;
}

struct source *source_scan(struct buf *text, struct dialect dialect)
{
    struct source *const source = mem_alloc(1, sizeof *source);

    buf_add(text, "", 0);
    *source = (struct source){.text = *text, .dialect = dialect};
    *text = (struct buf){0};
    struct scan scan = {.source = source,
                        .lexer = source_lexer(source, 0, (uint32_t)source->text.length, 1),
                        .branch = SOURCE_NONE};
    while (scan.lexer.at < scan.lexer.end)
        scan_line(&scan);
    if (scan.branch != SOURCE_NONE)
        source->unbalanced = source->directives[scan.branch].line;
    source->guarded = !scan.has_outside && has_guard(source);
    return source;
}

void source_free(struct source *source)
{
    buf_free(&source->text);
    free(source->directives);
    free(source);
}

struct lexer source_lexer(const struct source *source, uint32_t start, uint32_t end, uint32_t line)
{
    struct lexer lexer = lex_start(source->text.data + start, end - start, source->dialect);

    if (start == 0 && end > 0)
        lexer.at = text_skip_bom(lexer.at);
    lexer.line = line;
    return lexer;
}

struct lexer source_operands(const struct source *source, const struct directive *directive)
{
    return source_lexer(source, directive->operands, directive->end, directive->line);
}

char *source_directive_text(const struct source *source, const struct directive *directive)
{
    struct lexer lexer = source_lexer(source, directive->start, directive->end, 1);
    struct buf text = {0};
    const char *last_end = lex_code(&lexer).text;

    buf_add_char(&text, '#');
    for (struct token token; token = lex_code(&lexer), !ends_line(&token);) {
        char *const spelling = lex_spelling(&token);
        buf_format(&text, "%s%s", text.length > 1 && token.text != last_end ? " " : "", spelling);
        last_end = token.text + token.length;
        free(spelling);
    }
    return buf_take(&text);
}

uint32_t source_branch_at(const struct source *source, uint32_t line)
{
    const uint32_t passed =
        (uint32_t)SORTED_FIND(source->directives, source->directive_count, first_line, line + 1ULL);

    if (passed == 0)
        return SOURCE_NONE;
    const struct directive *const last = &source->directives[passed - 1];
    return last->kind < DIRECTIVE_ENDIF ? passed - 1 : last->parent;
}

struct source_place source_logical_line(const struct source *source, uint32_t line, bool after)
{
    struct lexer lexer = source_lexer(source, 0, (uint32_t)source->text.length, 1);

    for (;;) {
        const struct source_place start = {(uint32_t)(lexer.at - source->text.data), lexer.line};
        struct token token;
        while (token = lex_next(&lexer), !ends_line(&token))
            continue;
        if (token.line >= line && !after)
            return start;
        if (token.line >= line || token.kind == TOKEN_END)
            return (struct source_place){(uint32_t)(lexer.at - source->text.data), lexer.line};
    }
}

char *source_line_text(const struct source *source, uint32_t line)
{
    const char *at = text_skip_bom(source->text.data);

    for (; line > 1 && at < source->text.data + source->text.length; at++)
        line -= lex_newline(at) == 1;
    return mem_strndup(at, strcspn(at, "\r\n"));
}

char *source_token_line(const struct source *source, const struct token *token)
{
    const char *const first = text_skip_bom(source->text.data);

    if ((uintptr_t)token->text - (uintptr_t)first >= source->text.length)
        return source_line_text(source, token->line);
    const char *const start = text_line_start(first, token->text);
    return mem_strndup(start, strcspn(start, "\r\n"));
}

void source_note_line(const struct source *source, uint32_t line, struct asked_line *asked)
{
    if (source->line_count > asked->most_lines)
        asked->most_lines = source->line_count;
    if (!asked->text && line <= source->line_count)
        asked->text = source_line_text(source, line);
}
