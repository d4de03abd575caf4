#include "query/compare/fingerprint.h"

#include "base/hash.h"
#include "base/mem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* How many lines a call may span where no later line of its file bounds it. */
enum { LONGEST_CALL = 200 };

static const char *const pinnable[] = {"__LINE__", "__DATE__", "__TIME__", "__TIMESTAMP__"};

/* The compiler, not the preprocessor, puts a line's number in its place. */
static const char caller_line[] = "__builtin_LINE";

struct taker {
    struct fingerprint print;
    const struct config *home; /* whose path is taken out, or NULL */
    const struct fingerprint *pinned;
    struct buf tokens;
    size_t count, next_mask;
    uint32_t first_line, last_line; /* what __LINE__ may be in the text in hand */
};

void fingerprint_pins(struct strvec *words, bool pins_line)
{
    strvec_add(words, "-w");
    for (size_t i = pins_line ? 0 : 1; i < COUNT_OF(pinnable); i++) {
        strvec_adopt(words, mem_format("-U%s", pinnable[i]));
        strvec_adopt(words, mem_format("-D%s=%s", pinnable[i], pinnable[i]));
    }
}

/* Returns the length of folder if the text from at to end starts with that whole name, or 0. */
static size_t folder_at(const char *at, const char *end, const char *folder)
{
    const size_t length = folder ? strlen(folder) : 0;

    if (length < 2 || (size_t)(end - at) < length || memcmp(at, folder, length) != 0)
        return 0;
    return at + length == end || strchr("/\"\\= ", at[length]) ? length : 0;
}

void fingerprint_relocate(struct buf *out, const char *text, size_t length,
                          const struct config *config)
{
    const char *const end = text + length;

    for (const char *at = text; (at = memchr(at, '/', (size_t)(end - at)));) {
        const size_t tree = folder_at(at, end, config->tree);
        const size_t found = tree ? tree : folder_at(at, end, config->top);
        if (!found) {
            at++;
            continue;
        }
        const bool goes_on = at + found < end && at[found] == '/';
        buf_add(out, text, (size_t)(at - text));
        buf_add_text(out, goes_on ? "" : ".");
        text = at += found + goes_on;
    }
    buf_add(out, text, (size_t)(end - text));
}

static void note_digits(struct taker *taker, const struct token *token)
{
    bool has_digits = false, could_be_line = false;

    for (const char *at = token->text, *const end = at + token->length; at < end; at++) {
        uint64_t number = 0;
        for (; at < end && isdigit((unsigned char)*at); at++)
            number = number * 10 + (uint64_t)(*at - '0');
        has_digits |= number > 0;
        could_be_line |= number > 0 && number >= taker->first_line && number <= taker->last_line;
    }
    if (!has_digits)
        return;
    const uint64_t hash = hash_bytes(HASH_START, token->text, token->length);
    taker->print.sums[hash % FINGERPRINT_BUCKETS] += hash;
    taker->print.lines |= (uint64_t)could_be_line << hash % FINGERPRINT_BUCKETS;
}

bool fingerprint_may_have_moved(const struct fingerprint *a, const struct fingerprint *b)
{
    for (size_t i = 0; i < FINGERPRINT_BUCKETS; i++)
        if (a->lines && b->lines && ((a->lines | b->lines) >> i & 1) && a->sums[i] != b->sums[i])
            return true;
    return false;
}

static void note_pins(struct taker *taker, const struct token *token)
{
    unsigned found = 0;

    for (size_t i = 0; i < COUNT_OF(pinnable) && token->length >= strlen(pinnable[0]); i++)
        if (memmem(token->text, token->length, pinnable[i], strlen(pinnable[i])))
            found |= 1U << i;
    if (found)
        *MEM_APPEND(taker->print.masks, taker->print.mask_count) =
            (struct mask){taker->count, found == 1};
}

static void drop_digits(struct buf *text, size_t from)
{
    size_t kept = from;

    for (size_t i = from; i < text->length; i++)
        if (!isdigit((unsigned char)text->data[i]))
            text->data[kept++] = text->data[i];
    text->length = kept;
}

static void add_token(struct taker *taker, const struct token *token)
{
    const struct fingerprint *const pinned = taker->pinned;
    const size_t start = taker->tokens.length;

    if (taker->home && token->kind == TOKEN_LITERAL)
        fingerprint_relocate(&taker->tokens, token->text, token->length, taker->home);
    else
        buf_add(&taker->tokens, token->text, token->length);
    if (pinned && taker->next_mask < pinned->mask_count &&
        pinned->masks[taker->next_mask].token == taker->count) {
        if (pinned->masks[taker->next_mask++].is_line)
            drop_digits(&taker->tokens, start);
        else
            taker->tokens.length = start;
    }
    if (token->length == strlen(caller_line) &&
        memcmp(token->text, caller_line, token->length) == 0)
        buf_format(&taker->tokens, "%u", taker->first_line);
    buf_add_char(&taker->tokens, '\0');
    if (token->kind != TOKEN_SIGN)
        note_digits(taker, token);
    note_pins(taker, token);
    taker->count++;
}

/* A call that spans lines is printed on its first, and may have the number of any. Returns the
 * index of the next printed line that is from another place. */
static size_t bound_lines(struct taker *taker, const struct trace *trace, size_t index)
{
    const struct origin *const here = &trace->lines[index].origin;

    taker->first_line = here->line;
    taker->last_line = here->line + LONGEST_CALL;
    for (; index < trace->line_count && trace->lines[index].origin.name == here->name; index++) {
        const uint32_t line = trace->lines[index].origin.line;
        if (line > here->line)
            taker->last_line = line;
        if (line != here->line)
            break;
    }
    return index;
}

static bool renumbers_lines(const struct trace *trace)
{
    for (size_t i = 0; i < trace->inclusion_count; i++)
        for (uint32_t d = 0; d < trace->inclusions[i].source->directive_count; d++)
            if (trace->inclusions[i].source->directives[d].kind == DIRECTIVE_LINE)
                return true;
    return false;
}

struct fingerprint fingerprint_take(const struct trace *trace, bool relocates,
                                    const struct fingerprint *pinned)
{
    struct taker taker = {
        .home = relocates ? trace->unit->config : NULL, .pinned = pinned, .last_line = UINT32_MAX};
    const bool is_renumbered = renumbers_lines(trace); /* then any number may be a line's */
    struct dialect dialect = trace->dialect;

    dialect.trigraphs = false;
    buf_add_text(&taker.tokens, "");
    for (size_t i = 0, bounded = 0; i < trace->line_count; i++) {
        const struct printed *const line = &trace->lines[i];
        struct lexer lexer = lex_start(line->text, line->length, dialect);
        const size_t before = taker.count;
        if (i == bounded && !is_renumbered)
            bounded = bound_lines(&taker, trace, i);
        for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
            if (token.kind != TOKEN_NEWLINE)
                add_token(&taker, &token);
        /* The end of a line ends a #pragma or an instruction. */
        if (taker.count > before && (dialect.assembler || line->text[0] == '#'))
            buf_add_char(&taker.tokens, '\n');
    }
    taker.print.takes_files =
        memmem(taker.tokens.data, taker.tokens.length, "incbin", 6) ||
        (dialect.assembler && memmem(taker.tokens.data, taker.tokens.length, "include", 8));
    taker.print.tokens = digest_bytes(taker.tokens.data, taker.tokens.length);
    buf_free(&taker.tokens);
    return taker.print;
}
