/* A vector table is often a list of calls of one .macro, so macros and .irp are expanded, as text,
 * and the result is read in turn. The values of symbols are not known: where an .if needs one, all
 * its branches count. */
#include "lang/syntax/assembly.h"

#include "base/buf.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/text.h"
#include "lang/syntax/clause.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 32, MOST_EXPANDED_BYTES = 16 << 20 };

static const char name_bytes[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

struct macro_text {
    struct strvec parameters; /* as written: NAME, NAME=DEFAULT, NAME:vararg */
    char *body;
    bool is_expanding;
};

struct reader {
    struct declarations found;
    struct map macros; /* to a struct macro_text */
    struct map exported, weak;
    unsigned depth;   /* of expansions */
    size_t expanded;  /* their bytes so far */
    uint32_t call;    /* the line of the outermost call of a macro, or 0 */
    unsigned skipped; /* the depth of .if in a branch that is not taken, counting that one */
    uint64_t settled; /* a bit for each open .if, set once a branch is sure to be taken */
};

struct statement {
    char *word; /* a label, a directive, an instruction or a macro */
    struct token first;
    bool is_label;
    struct token *operands;
    size_t count;
};

static bool is_word_part(const struct token *token)
{
    return token->kind == TOKEN_NAME || token->kind == TOKEN_NUMBER ||
           (token->kind == TOKEN_SIGN && strchr(".\\@$%", *token->text));
}

static bool ends_statement(const struct token *token, bool is_in_comment)
{
    return token->kind <= TOKEN_NEWLINE || (!is_in_comment && lex_is(token, ";"));
}

static void free_statement(struct statement *statement)
{
    free(statement->word);
    free(statement->operands);
    *statement = (struct statement){0};
}

/* Replaces a statement with the next; false at the end. A label is a statement by itself.
 * What a # or an @ opens is a comment on one processor or another, or is the preprocessor's. */
static bool next_statement(struct lexer *lexer, struct statement *statement)
{
    struct token token = lex_code(lexer);
    const char *end = token.text;

    free_statement(statement);
    if (token.kind == TOKEN_END)
        return false;
    statement->first = token;
    for (; token.text == end && is_word_part(&token); token = lex_code(lexer))
        end += token.length;
    statement->word = mem_strndup(statement->first.text, (size_t)(end - statement->first.text));
    bool is_comment = strchr("#@", *statement->first.text);
    statement->is_label = !is_comment && lex_is(&token, ":");
    for (; !statement->is_label && !ends_statement(&token, is_comment); token = lex_code(lexer)) {
        is_comment |= text_after(token.text, "@ ") || text_after(token.text, "@\t");
        if (!is_comment)
            *MEM_APPEND(statement->operands, statement->count) = token;
    }
    return true;
}

/* Commas part the operands, and so does a space that is beside no sign. */
static struct strvec split_operands(const struct statement *statement)
{
    struct strvec pieces = {0};
    struct buf piece = {0};

    for (size_t i = 0; i < statement->count; i++) {
        const struct token *const token = &statement->operands[i];
        const bool is_comma = lex_is(token, ",");
        const size_t quote = *token->text == '"' && token->length > 1;
        if (is_comma || (piece.length > 0 && token->gap > 0 && token->kind != TOKEN_SIGN &&
                         token[-1].kind != TOKEN_SIGN))
            strvec_adopt(&pieces, buf_take(&piece));
        if (!is_comma)
            buf_add(&piece, token->text + quote, token->length - 2 * quote);
    }
    if (piece.data)
        strvec_adopt(&pieces, buf_take(&piece));
    return pieces;
}

/* Returns the text up to the word that closes a block, to free, and passes over it. */
static char *take_block(struct lexer *lexer, const char *openers, const char *closer)
{
    const char *const start = lexer->at;
    struct statement statement = {0};
    size_t depth = 1;

    while (depth > 0 && next_statement(lexer, &statement)) {
        depth += text_among(statement.word, openers);
        depth -= text_is(statement.word, closer);
    }
    char *const block = mem_strndup(start, depth > 0 ? 0 : (size_t)(statement.first.text - start));
    free_statement(&statement);
    return block;
}

/* Returns the index of the piece that is a name, or starts with it and one of some signs. */
static size_t find_named(const struct strvec *pieces, const char *name, size_t length,
                         const char *signs)
{
    size_t i = 0;

    while (i < pieces->count && !(strncmp(pieces->items[i], name, length) == 0 &&
                                  strchr(signs, pieces->items[i][length])))
        i++;
    return i;
}

static void add_argument(struct buf *text, const char *parameter, size_t index,
                         const struct strvec *arguments)
{
    const size_t length = strspn(parameter, name_bytes);
    const size_t named = find_named(arguments, parameter, length, "=");
    const char *const given = index < arguments->count ? arguments->items[index] : "";

    if (named < arguments->count && arguments->items[named][length])
        buf_add_text(text, arguments->items[named] + length + 1);
    else if (*given && given[strspn(given, name_bytes)] != '=')
        buf_add_text(text, given);
    else if (strchr(parameter, '='))
        buf_add_text(text, strchr(parameter, '=') + 1);
    while (text_ends(parameter, ":vararg") && ++index < arguments->count)
        buf_format(text, ",%s", arguments->items[index]);
}

static void read_text(struct reader *reader, const char *text, size_t length, uint32_t line);

/* Reads a body that starts on a line, with its arguments put in. */
static void expand(struct reader *reader, const struct macro_text *macro,
                   const struct strvec *arguments, uint32_t line)
{
    struct buf text = {0};

    if (reader->depth == MOST_DEPTH)
        return;
    for (const char *at = macro->body;
         *at && reader->expanded + text.length < MOST_EXPANDED_BYTES;) {
        const size_t length = *at == '\\' ? strspn(at + 1, name_bytes) : 0;
        const size_t index = length > 0 ? find_named(&macro->parameters, at + 1, length, "=:")
                                        : macro->parameters.count;
        if (index < macro->parameters.count) {
            add_argument(&text, macro->parameters.items[index], index, arguments);
            at += 1 + length;
        } else if (text_after(at, "\\()")) {
            at += strlen("\\()");
        } else {
            buf_add_char(&text, *at++);
        }
    }
    reader->expanded += text.length;
    reader->depth++;
    if (text.data)
        read_text(reader, text.data, text.length, line);
    reader->depth--;
    buf_free(&text);
}

static void free_macro(struct macro_text *macro)
{
    strvec_free(&macro->parameters);
    free(macro->body);
}

/* The first operand is the name. */
static void define(struct reader *reader, struct lexer *lexer, const struct strvec *operands)
{
    struct macro_text *const macro =
        map_value(map_enter(&reader->macros, operands->items[0]), sizeof *macro);

    free_macro(macro);
    strvec_add_all(&macro->parameters, operands->items + 1);
    macro->body = take_block(lexer, ".macro", ".endm");
}

static void repeat(struct reader *reader, struct lexer *lexer, const struct strvec *operands)
{
    const uint32_t line = lexer->line;
    const struct macro_text block = {
        {operands->items, 1, 1}, take_block(lexer, ".irp .irpc .rept", ".endr"), false};

    for (size_t i = 1; i < operands->count; i++)
        expand(reader, &block, &(struct strvec){operands->items + i, 1, 1}, line);
    free(block.body);
}

/* A macro that calls itself stops by a value, so it is read only once. */
static void call(struct reader *reader, struct macro_text *macro, const struct strvec *arguments,
                 uint32_t line)
{
    const uint32_t outer = reader->call;

    if (macro->is_expanding)
        return;
    macro->is_expanding = true;
    reader->call = outer ? outer : line;
    expand(reader, macro, arguments, line);
    reader->call = outer;
    macro->is_expanding = false;
}

static enum truth judge_numbers(const struct clause *test, void *context)
{
    const struct token *const tokens = test->tokens;
    const bool is_compared = test->count == 3 && lex_among(&tokens[1], "== != < > <= >=");

    (void)context;
    if ((test->count != 1 && !is_compared) || tokens->kind != TOKEN_NUMBER ||
        tokens[test->count - 1].kind != TOKEN_NUMBER)
        return TRUTH_UNKNOWN;
    const unsigned long long left = strtoull(tokens->text, NULL, 0);
    const unsigned long long right = is_compared ? strtoull(tokens[2].text, NULL, 0) : 0;
    const char *const true_signs = left < right ? "!= < <=" : left > right ? "!= > >=" : "== <= >=";
    return (is_compared ? lex_among(&tokens[1], true_signs) : left != 0) ? TRUTH_TRUE : TRUTH_FALSE;
}

static enum truth truth_of(const struct statement *statement)
{
    if (text_among(statement->word, ".ifb .ifnb .else"))
        return (statement->count > 0 && text_is(statement->word, ".ifb")) ||
                       (statement->count == 0 && text_is(statement->word, ".ifnb"))
                   ? TRUTH_FALSE
                   : TRUTH_TRUE;
    if (!text_among(statement->word, ".if .ifne .elseif") || statement->count == 0)
        return TRUTH_UNKNOWN;
    struct clause clause = clause_parse(statement->operands, statement->count);
    const enum truth truth = clause_truth(&clause, judge_numbers, NULL);
    clause_free(&clause);
    return truth;
}

/* Follows the conditionals, and tells whether a statement is assembled. */
static bool is_live(struct reader *reader, const struct statement *statement)
{
    const bool opens = text_after(statement->word, ".if");

    if (opens && reader->skipped > 0) {
        reader->skipped++;
    } else if (text_is(statement->word, ".endif")) {
        reader->settled >>= reader->skipped <= 1;
        reader->skipped -= reader->skipped > 0;
    } else if (opens || (text_after(statement->word, ".else") && reader->skipped <= 1)) {
        reader->settled <<= opens;
        const enum truth truth = reader->settled & 1 ? TRUTH_FALSE : truth_of(statement);
        reader->settled |= truth == TRUTH_TRUE;
        reader->skipped = truth == TRUTH_FALSE;
    }
    return reader->skipped == 0;
}

static void add(struct reader *reader, const char *name, uint32_t own_line)
{
    const uint32_t line = reader->call ? reader->call : own_line;

    if (*name > '9' && !name[strspn(name, name_bytes)])
        *MEM_APPEND(reader->found.items, reader->found.count) =
            (struct declared){mem_strdup(name), DECLARED_LABEL, line, line, .last = line};
}

/* The macro may be in a file that is not read here, as `func NAME` or `ENTRY(NAME)` often is. */
static void guess_label(struct reader *reader, const struct statement *statement)
{
    const size_t at = lex_is(statement->operands, "(");

    if (at < statement->count && *statement->word != '.' && !strcasestr(statement->word, "end") &&
        (strcasestr(statement->word, "func") || strcasestr(statement->word, "entry"))) {
        char *const name = lex_spelling(&statement->operands[at]);
        add(reader, name, statement->first.line);
        free(name);
    }
}

static void read_statement(struct reader *reader, struct lexer *lexer,
                           const struct statement *statement)
{
    const char *const word = statement->word;
    const uint32_t line = statement->first.line;
    struct macro_text *const macro = map_get(&reader->macros, word);
    struct strvec operands = macro || *word == '.' ? split_operands(statement) : (struct strvec){0};

    if (statement->is_label || (statement->count > 0 && lex_is(statement->operands, "=")))
        add(reader, word, line);
    else if (macro)
        call(reader, macro, &operands, line);
    else if (operands.count > 0 && text_is(word, ".macro"))
        define(reader, lexer, &operands);
    else if (operands.count > 0 && text_is(word, ".irp"))
        repeat(reader, lexer, &operands);
    else if (operands.count > 1 && text_among(word, ".set .thumb_set .equ .equiv .comm .lcomm"))
        add(reader, operands.items[0], line);
    else if (statement->count > 0)
        guess_label(reader, statement);
    for (size_t i = 0; i < operands.count && text_among(word, ".weak .global .globl .comm"); i++)
        map_add(text_is(word, ".weak") ? &reader->weak : &reader->exported, operands.items[i]);
    strvec_free(&operands);
}

static void read_text(struct reader *reader, const char *text, size_t length, uint32_t line)
{
    struct lexer lexer = lex_start(text, length, (struct dialect){.assembler = true});

    lexer.at = text_skip_bom(lexer.at);
    lexer.line = line;
    for (struct statement statement = {0}; next_statement(&lexer, &statement);)
        if (is_live(reader, &statement))
            read_statement(reader, &lexer, &statement);
}

struct declarations assembly_labels(const char *text, size_t length)
{
    struct reader reader = {0};

    if (length > 0)
        read_text(&reader, text, length, 1);
    for (size_t i = 0; i < reader.found.count; i++) {
        struct declared *const label = &reader.found.items[i];
        label->is_weak = map_find(&reader.weak, label->name);
        label->is_local = !label->is_weak && !map_find(&reader.exported, label->name);
    }
    for (size_t i = 0; i < reader.macros.count; i++)
        free_macro(reader.macros.entries[i].value);
    map_free_all(&reader.macros);
    map_free(&reader.exported);
    map_free(&reader.weak);
    return reader.found;
}
