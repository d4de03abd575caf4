/* What the texts tell lint. Makefiles, scripts and Kconfig files are only cut into words, and a
 * word that one of them has is taken to be settable. */
#include "query/lint/review.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/language.h"
#include "lang/syntax/mention.h"
#include "query/project.h"
#include "query/render/paint.h"
#include "query/setters.h"
#include "query/trace/versions.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WORD = 127 };

struct scan {
    struct review *review;
    const struct buf *bytes;
    enum { TEXT_OTHER, TEXT_CODE, TEXT_SYSTEM } kind;
    bool may_be_script;
    unsigned char *paints; /* made on first need */
    bool has_zero;
};

unsigned review_word(const struct review *review, const char *word)
{
    const unsigned *const bits = map_get(&review->words, word);

    return bits ? *bits : 0;
}

void review_note(struct review *review, const char *word, unsigned bits)
{
    *(unsigned *)map_value(map_enter(&review->words, word), sizeof bits) |= bits;
}

bool review_read_past(const struct review *review, const char *path, struct buf *bytes)
{
    for (size_t i = 0; i < review->past_count; i++) {
        if (text_is(review->past[i].path, path)) {
            bytes->length = 0;
            buf_add(bytes, review->past[i].contents->data, review->past[i].contents->length);
            return true;
        }
    }
    return false;
}

/* A conditional sets nothing, be it in a comment or in a patch, and nor does its own comment. */
static bool is_conditional(const char *line)
{
    line += strspn(line, " \t/*+-");
    if (*line != '#')
        return false;
    line += 1 + strspn(line + 1, " \t");
    return text_after(line, "if") || text_after(line, "el") || text_after(line, "endif");
}

/* Tells whether a macro's body is a switch's. A chip's header has thousands of addresses. */
static bool is_plain_value(const char *body)
{
    body += strspn(body, " \t(");
    return strchr("\r\n/@$", *body) || strncasecmp(body, "true", 4) == 0 ||
           strncasecmp(body, "false", 5) == 0 ||
           (isdigit((unsigned char)*body) && tolower(body[1]) != 'x');
}

static bool is_prose(struct scan *scan, const char *at)
{
    if (scan->kind == TEXT_CODE && !scan->paints)
        scan->paints = paint_text(scan->bytes->data, scan->bytes->length, (struct dialect){0});
    return scan->kind != TEXT_CODE || scan->paints[at - scan->bytes->data] == PAINT_COMMENT ||
           scan->paints[at - scan->bytes->data] == PAINT_LITERAL;
}

/* Takes the word that was at `at` in a line, and the word before it there. */
static void take_word(struct scan *scan, const char *line, const char *at, const char *word,
                      const char *before)
{
    const char *const after = at + strlen(word);
    const bool is_flag = *word == 'D' && at > line && at[-1] == '-';
    const bool is_defined = text_ends(before, "define") || text_is(before, "cmakedefine01");
    unsigned *const known = map_get(&scan->review->words, word + is_flag);
    unsigned bits = 0;

    /* A template or a configured header has a switch that is off as an #undef. */
    if (scan->kind != TEXT_SYSTEM &&
        (is_flag || (at - line > 2 && text_after(at - 3, "-D ")) ||
         (is_defined && is_plain_value(after)) ||
         (text_is(before, "undef") && (scan->kind == TEXT_OTHER || *line == '/'))))
        bits = WORD_SETTABLE | WORD_SWITCH;
    else if (scan->kind != TEXT_OTHER && *before && text_among(before, "ifdef ifndef defined"))
        bits = WORD_TESTED;
    if (after[-1] == '_' && *after && strchr("$%{@", *after))
        bits |= WORD_OPEN;
    if (known && scan->kind != TEXT_OTHER && !is_flag)
        bits |= WORD_IN_CODE;
    if (known && (*known & (WORD_ASKED | WORD_SETTABLE)) == WORD_ASKED &&
        (is_defined || text_is(before, "undef") ||
         (!is_conditional(line) && (scan->kind == TEXT_OTHER || *known & WORD_TESTED) &&
          is_prose(scan, at))))
        bits |= WORD_SETTABLE;
    if (known && scan->may_be_script)
        bits |= WORD_SCRIPTED;
    scan->has_zero |= known && (*known & (WORD_ZERO | WORD_NUMBER)) == WORD_ZERO;
    if (known)
        *known |= bits;
    else if (bits)
        review_note(scan->review, word + is_flag, bits);
}

static void take_entry(struct review *review, const char *line)
{
    size_t length;
    const char *const entry = setters_kconfig_entry(line, &length);

    if (entry) {
        char *const name = mem_format("CONFIG_%.*s", (int)length, entry);
        review_note(review, name, WORD_SETTABLE | WORD_SWITCH);
        review_note(review, strchr(name, '_') + 1, WORD_ENTRY);
        free(name);
    }
}

static void take_words(struct scan *scan)
{
    char words[2][LONGEST_WORD + 1];

    for (const char *line = text_skip_bom(scan->bytes->data), *at = line; *line;
         line = at += *at == '\n') {
        unsigned turn = 0;
        take_entry(scan->review, line);
        for (words[1][0] = '\0'; *at && *at != '\n';) {
            size_t length = 0;
            while (texts_is_name_byte(at[length]))
                length++;
            if (length > 0 && length <= LONGEST_WORD && !isdigit((unsigned char)*at)) {
                *(char *)mempcpy(words[turn], at, length) = '\0';
                take_word(scan, line, at, words[turn], words[!turn]);
                turn = !turn;
            }
            at += length > 0 ? length : 1;
        }
    }
}

/* `if (X)` and `X == 1` take a yes or a no, while `write(X)`, `X < 4` and `MODE == X` take a
 * number. */
static bool is_number(const struct mention *at)
{
    static const char signs[] = "+ - * / % << >> & | ^ < > <= >= == !=";
    static const char no[] = "0 0U 0u false FALSE", yes[] = "1 1U 1u true TRUE";
    struct lexer ahead = at->lexer;
    const struct token sign = lex_code(&ahead), operand = lex_code(&ahead);
    const struct token *const before = at->before;

    if (lex_among(&sign, signs))
        return !(lex_among(&sign, "== != >") && lex_among(&operand, no)) &&
               !(lex_among(&sign, "== !=") && lex_among(&operand, yes));
    if (lex_among(before, signs))
        return !lex_among(before, "== !=") ||
               !(lex_among(before + 1, no) || lex_among(before + 1, yes));
    if (at->role == MENTION_TEST || lex_among(&sign, "? && ||"))
        return false;
    return !lex_among(before, "! && ||") &&
           !(lex_is(before, "(") && lex_among(before + 1, "if IS_ENABLED"));
}

static void find_numbers(struct review *review, const struct source *source)
{
    for (struct mention at = {.source = source}; mention_next(&at);)
        if (at.role != MENTION_DEFINED && at.role != MENTION_UNDEF &&
            review_word(review, at.name.data) & WORD_ZERO && is_number(&at))
            review_note(review, at.name.data, WORD_NUMBER);
}

static void take_text(struct review *review, const struct text *text, struct buf *bytes)
{
    struct scan scan = {review, bytes, .kind = text->is_code ? TEXT_CODE : TEXT_OTHER,
                        .may_be_script =
                            !text->is_code && !language_of_file(text->path) &&
                            !text_among(path_suffix(text->path), ".md .rst .html .svd")};

    /* Our own findings may have been saved in the tree. */
    if (bytes->data && (text->is_code || !strstr(bytes->data, "misspelt-switch")))
        take_words(&scan);
    free(scan.paints);
    if (scan.has_zero && text->is_code) {
        struct source *const source = texts_scan(text, bytes);
        find_numbers(review, source);
        source_free(source);
    }
}

static void take_system_headers(struct review *review, const struct config *config,
                                struct map *seen)
{
    for (size_t i = 0; i < config->file_count; i++) {
        struct buf bytes = {0};
        if (!versions_is_own(config, &config->files[i]) && map_add(seen, config->files[i].path))
            free(versions_read(config, &config->files[i], &bytes));
        if (bytes.data)
            take_words(&(struct scan){review, &bytes, .kind = TEXT_SYSTEM});
        buf_free(&bytes);
    }
}

void review_texts(struct review *review)
{
    const struct texts texts = texts_list(review->selection);
    struct map seen = {0};
    struct buf bytes = {0};

    for (size_t i = 0; i < review->past_count; i++) {
        const struct text text = {review->past[i].path,
                                  .is_code = project_is_code(review->past[i].path)};
        map_add(&seen, text.path);
        review_read_past(review, text.path, &bytes);
        take_text(review, &text, &bytes);
    }
    for (size_t i = 0; i < texts.count; i++)
        if (!map_find(&seen, texts.items[i].path) && texts_read(&texts.items[i], &bytes))
            take_text(review, &texts.items[i], &bytes);
    for (size_t i = 0; i < review->selection->config_count; i++)
        take_system_headers(review, review->selection->configs[i], &seen);
    map_free(&seen);
    buf_free(&bytes);
    free(texts.items);
}
