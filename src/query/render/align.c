/* The written line is a pattern: a macro's use stands for any tokens, and the rest for themselves.
 * Whatever the match, the tokens that come out are the compiler's, in its order. A poor one can
 * only put a space or a comment in an odd place. */
#include "query/render/align.h"

#include "base/mem.h"
#include "lang/macro/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct writer {
    const struct alignment *in;
    struct listing *out;
    size_t written, printed; /* the next of each */
    size_t *held;            /* the comments inside calls, for the end of the line */
    size_t held_count;
    const struct token *last; /* the last token put out on this line, or NULL */
    bool seam;                /* last is from an expansion, or one came after it */
    bool breaks;              /* the next token needs a new line */
    uint32_t line;
};

/* Line endings come out as LF, however the file has them. */
static void put(struct writer *writer, const char *text, size_t length, uint32_t line)
{
    for (const char *cr; (cr = memchr(text, '\r', length));) {
        const size_t before = (size_t)(cr - text);
        listing_add(writer->out, text, before, line);
        listing_add(writer->out, "\n", 1, line++);
        length -= before + lex_newline(cr);
        text = cr + lex_newline(cr);
    }
    listing_add(writer->out, text, length, line);
}

static void put_gap(struct writer *writer, const struct token *token)
{
    const char *const gap = token->text - token->gap;
    uint32_t line = token->line;

    for (uint32_t i = 0; i < token->gap; i++)
        line -= lex_newline(gap + i) == 1;
    put(writer, gap, token->gap, line);
}

static bool ends_in_space(const struct writer *writer)
{
    const struct buf *const text = &writer->out->text;
    return text->length == 0 || isspace((unsigned char)text->data[text->length - 1]);
}

static void put_token(struct writer *writer, const struct token *token, bool spaced)
{
    const struct token *const first = writer->in->written;

    if (writer->breaks && writer->last) {
        put(writer, "\n", 1, writer->line);
        put(writer, first->text - first->gap, strspn(first->text - first->gap, " \t"),
            writer->line);
    } else if (writer->last && !ends_in_space(writer) &&
               (spaced || (writer->seam && macro_would_join(writer->last, token)))) {
        put(writer, " ", 1, writer->line);
    }
    put(writer, token->text, token->length, writer->line);
    writer->last = token;
    writer->breaks = token->kind == TOKEN_COMMENT && token->text[1] != '*';
    writer->seam = false;
}

static void end_line(struct writer *writer)
{
    struct buf *const text = &writer->out->text;

    for (size_t i = 0; i < writer->held_count; i++)
        put_token(writer, &writer->in->written[writer->held[i]], true);
    while (writer->seam && text->length > 0 && strchr(" \t", text->data[text->length - 1]) &&
           text->length - 1 > writer->out->lines[writer->out->count - 1].start)
        text->data[--text->length] = '\0';
    put(writer, "\n", 1, writer->line);
    writer->held_count = 0;
    writer->last = NULL;
    writer->breaks = writer->seam = false;
}

static void keep(struct writer *writer)
{
    const struct token *const token = &writer->in->written[writer->written++];
    const bool breaks = writer->breaks && writer->last;

    /* What vanished at the start of a line leaves its indentation, and no more. */
    if (!breaks && !(writer->seam && ends_in_space(writer)))
        put_gap(writer, token);
    writer->line = token->line;
    if (token->kind == TOKEN_NEWLINE)
        end_line(writer);
    else
        put_token(writer, token, false);
}

/* Puts the printed tokens before printed_end in the place of the written ones before written_end.
 */
static void replace(struct writer *writer, size_t written_end, size_t printed_end)
{
    const struct alignment *const in = writer->in;

    if (writer->written < written_end && !(writer->seam && ends_in_space(writer))) {
        put_gap(writer, &in->written[writer->written]);
        writer->line = in->written[writer->written].line;
    }
    for (; writer->written < written_end; writer->written++)
        if (in->written[writer->written].kind == TOKEN_COMMENT)
            *MEM_APPEND(writer->held, writer->held_count) = writer->written;
    for (const size_t first = writer->printed; writer->printed < printed_end; writer->printed++) {
        const struct token *const token = &in->printed[writer->printed];
        writer->seam = writer->printed == first;
        if (token->kind == TOKEN_NEWLINE)
            writer->breaks = true;
        else
            put_token(writer, token, token->gap > 0 && writer->printed > first);
    }
    writer->seam = true;
}

static bool is_blank(const struct token *token)
{
    return token->kind == TOKEN_COMMENT || token->kind == TOKEN_NEWLINE;
}

/* Returns where the written tokens from start to end stop matching the printed ones from at on,
 * or SIZE_MAX if they differ. */
static size_t match(const struct alignment *in, size_t start, size_t end, size_t at)
{
    for (; start < end; start++)
        if (!is_blank(&in->written[start]) &&
            (at == in->printed_count || !lex_same(&in->written[start], &in->printed[at++])))
            return SIZE_MAX;
    return at;
}

static int depth_change(const struct token *token)
{
    if (token->kind != TOKEN_SIGN)
        return 0;
    return strchr("([{", *token->text) ? 1 : strchr(")]}", *token->text) ? -1 : 0;
}

/* Finds the plain tokens that lie between two calls, outside the first one's brackets if it can. */
static size_t find_plain(const struct alignment *in, size_t start, size_t end, size_t from)
{
    size_t nested = SIZE_MAX;
    int depth = 0;

    for (size_t at = from; at <= in->printed_count; at++) {
        if (match(in, start, end, at) != SIZE_MAX) {
            if (depth <= 0)
                return at;
            nested = nested == SIZE_MAX ? at : nested;
        }
        depth += at < in->printed_count ? depth_change(&in->printed[at]) : 0;
    }
    return nested;
}

/* Replaces all that is left, but for the tokens with which both sides end. */
static void replace_rest(struct writer *writer)
{
    const struct alignment *const in = writer->in;
    size_t written = in->written_count - 1, printed = in->printed_count;

    for (; written > writer->written && !in->is_call[written - 1]; written--) {
        if (is_blank(&in->written[written - 1]))
            continue;
        if (printed == writer->printed ||
            !lex_same(&in->written[written - 1], &in->printed[printed - 1]))
            break;
        printed--;
    }
    replace(writer, written, printed);
    while (writer->written < in->written_count)
        keep(writer);
}

static void replace_call(struct writer *writer)
{
    const struct alignment *const in = writer->in;
    size_t plain = writer->written, next;

    /* Calls with nothing between them cannot be told apart. */
    for (next = plain; next < in->written_count; next++) {
        if (in->is_call[next])
            plain = next + 1;
        else if (!is_blank(&in->written[next]))
            break;
    }
    while (next < in->written_count && !in->is_call[next])
        next++;
    const size_t found =
        next < in->written_count ? find_plain(in, plain, next, writer->printed) : SIZE_MAX;
    if (found == SIZE_MAX)
        replace_rest(writer);
    else
        replace(writer, plain, found);
}

void align_lines(const struct alignment *in, struct listing *listing)
{
    struct writer writer = {.in = in, .out = listing, .line = in->written->line};

    while (writer.written < in->written_count) {
        const struct token *const token = &in->written[writer.written];
        const bool more = writer.printed < in->printed_count;
        const bool last = writer.written + 1 == in->written_count;

        if (in->is_call[writer.written]) {
            replace_call(&writer);
        } else if (is_blank(token) && !(last && more)) {
            keep(&writer);
        } else if (more && !last && lex_same(token, &in->printed[writer.printed])) {
            keep(&writer);
            writer.printed++;
        } else {
            replace_rest(&writer);
        }
    }
    free(writer.held);
}
