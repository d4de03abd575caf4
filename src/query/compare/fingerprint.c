#include "query/compare/fingerprint.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* How many lines a call may span where no later line of its file bounds it. */
enum { LONGEST_CALL = 200 };

static const char *const pinnable[] = {"__LINE__", "__DATE__", "__TIME__", "__TIMESTAMP__"};

/* What starts a comment in each processor's assembly. For all, so does a # at the start of a line.
 */
static const struct {
    const char *macro, *sign;
} comments[] = {{"__arm__", "@"},    {"__aarch64__", ""}, {"__AVR__", ";"},
                {"__MSP430__", ";"}, {"__i386__", "#"},   {"__x86_64__", "#"},
                {"__riscv", "#"},    {"__mips__", "#"},   {"__xtensa__", "#"}};

struct taker {
    struct fingerprint print;
    const struct config *home; /* whose path is taken out, or NULL */
    const struct fingerprint *pinned;
    const char *comment; /* its sign, or NULL if the text is no assembly that we know */
    bool heeds_gaps;     /* the text is not C */
    char last;           /* of the last token, or a newline */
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

static void add_token(struct taker *taker, const struct token *token, const struct origin *origin)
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
    /* The compiler, not the preprocessor, puts the place in for these. */
    if (lex_is(token, "__builtin_LINE"))
        buf_format(&taker->tokens, "%u", taker->first_line);
    if (lex_is(token, "__builtin_FILE") || lex_is(token, "__builtin_FILE_NAME"))
        buf_add_text(&taker->tokens, origin->name);
    buf_add_char(&taker->tokens, '\0');
    if (token->kind != TOKEN_SIGN)
        note_digits(taker, token);
    note_pins(taker, token);
    taker->count++;
}

/* The compiler expands macros in some pragmas that -E prints as they are, such as clang's pack.
 * So each definition that a pragma's words have had counts, and those of the words in that. */
static void add_definitions(struct taker *taker, const struct trace *trace, const char *text,
                            size_t length, struct map *seen)
{
    struct lexer lexer = lex_start(text, length, trace->dialect);

    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        const struct macro *macro =
            trace_macro(trace, token.text, token.length, trace->macro_count);
        if (!macro || !map_add(seen, macro->name))
            continue;
        for (; macro;
             macro = macro->previous == SOURCE_NONE ? NULL : &trace->macros[macro->previous]) {
            if (!macro->body)
                continue;
            buf_format(&taker->tokens, "%s%s\n", macro->parameters, macro->body);
            add_definitions(taker, trace, macro->body, strlen(macro->body), seen);
        }
    }
}

/* In assembly and in scripts, ".data .rel" is not ".data.rel", nor "a -b" always "a-b". */
static void add_line(struct taker *taker, const struct printed *line, struct dialect dialect)
{
    struct lexer lexer = lex_start(line->text, line->length, dialect);
    const size_t before = taker->count;

    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        const bool is_first = taker->count == before, is_apart = is_first || token.gap > 0;
        if (token.kind == TOKEN_NEWLINE)
            continue;
        if (taker->comment && is_apart &&
            (*token.text == *taker->comment || (is_first && *token.text == '#')))
            break;
        if (taker->heeds_gaps && is_apart && !strchr("\n,;:=([{}", taker->last) &&
            !strchr(",;=)]{}", *token.text))
            buf_add_char(&taker->tokens, ' ');
        add_token(taker, &token, &line->origin);
        taker->last = token.text[token.length - 1];
    }
    /* The end of a line ends a #pragma or an instruction. */
    if (taker->count > before && (dialect.assembler || line->text[0] == '#'))
        buf_add_char(&taker->tokens, taker->last = '\n');
}

static const char *comment_sign(const struct trace *trace)
{
    for (size_t i = 0;
         i < COUNT_OF(comments) && trace->dialect.assembler && trace->unit->kind == UNIT_SOURCE;
         i++) {
        const struct macro *const macro =
            trace_macro(trace, comments[i].macro, strlen(comments[i].macro), trace->macro_count);
        if (macro && macro->origin.kind == ORIGIN_BUILT_IN)
            return comments[i].sign;
    }
    return NULL;
}

/* Tells whether the compiler may put the place of any statement into the code. In C++, a default
 * argument can ask for its caller's, as std::source_location does. */
static bool tells_places(const struct trace *trace)
{
    static const char *const askers[] = {"__builtin_LINE", "__builtin_source_location"};
    const bool is_cxx =
        trace_macro(trace, "__cplusplus", strlen("__cplusplus"), trace->macro_count);
    bool tells = false;

    for (char *const *word = trace->unit->arguments.items; *word && !tells; word++)
        tells = text_after(*word, "-fsanitize=") ||
                text_among(*word, "--coverage -fprofile-arcs -fcoverage-mapping");
    for (size_t i = 0; is_cxx && i < trace->line_count && !tells; i++)
        for (size_t a = 0; a < COUNT_OF(askers) && !tells; a++)
            tells =
                memmem(trace->lines[i].text, trace->lines[i].length, askers[a], strlen(askers[a]));
    return tells;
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

struct fingerprint fingerprint_take(const struct trace *trace, bool relocates, bool heeds_places,
                                    const struct fingerprint *pinned)
{
    struct taker taker = {.home = relocates ? trace->unit->config : NULL,
                          .pinned = pinned,
                          .comment = comment_sign(trace),
                          .heeds_gaps =
                              trace->dialect.assembler || trace->unit->kind == UNIT_SCRIPT,
                          .last_line = UINT32_MAX};
    const bool has_places = heeds_places && !taker.heeds_gaps && tells_places(trace);
    const bool is_renumbered = renumbers_lines(trace); /* then any number may be a line's */
    struct dialect dialect = trace->dialect;
    struct map in_pragmas = {0};

    dialect.trigraphs = false;
    buf_add_text(&taker.tokens, "");
    for (size_t i = 0, bounded = 0; i < trace->line_count; i++) {
        const struct printed *const line = &trace->lines[i];
        const size_t before = taker.count;
        if (i == bounded && !is_renumbered)
            bounded = bound_lines(&taker, trace, i);
        add_line(&taker, line, dialect);
        if (line->length > 0 && *line->text == '#' && !taker.heeds_gaps &&
            !text_after(line->text, "#pragma message"))
            add_definitions(&taker, trace, line->text, line->length, &in_pragmas);
        if (has_places && taker.count > before)
            buf_format(&taker.tokens, "%s:%u:%zu", line->origin.name, line->origin.line,
                       strspn(line->text, " "));
    }
    taker.print.takes_files =
        memmem(taker.tokens.data, taker.tokens.length, "incbin", 6) ||
        (dialect.assembler && memmem(taker.tokens.data, taker.tokens.length, "include", 8));
    taker.print.tokens = digest_bytes(taker.tokens.data, taker.tokens.length);
    buf_free(&taker.tokens);
    map_free(&in_pragmas);
    return taker.print;
}
