#include "query/render/passage.h"

#include "lang/macro/check.h"

#include <stdlib.h>

struct passages passage_open(const struct trace *trace, const struct inclusion *inclusion)
{
    return (struct passages){.scope = {trace, .inclusion = inclusion},
                             .written = live_written(inclusion),
                             .printed = live_printed(trace, inclusion)};
}

/* Where the expander gives up, the passage is taken to end once its parentheses are closed. */
static size_t guess_end(const struct tokens *written, size_t at)
{
    for (long depth = 0; at < written->count;) {
        const struct token *const token = &written->items[at++];
        depth += lex_is(token, "(") - lex_is(token, ")");
        if (token->kind == TOKEN_NEWLINE && depth <= 0)
            break;
    }
    return at;
}

/* Returns a passage with its expansion not yet checked. */
static struct passage measure(const struct passages *passages, size_t first)
{
    const struct tokens *const written = &passages->written;
    struct macro_scope scope = passages->scope;
    struct passage passage = {.first = first, .first_line = written->items[first].line};

    scope.one_line = true;
    passage.expansion = macro_expand(&scope, written->items + first, written->count - first);
    passage.end =
        passage.expansion.refusal ? guess_end(written, first) : first + passage.expansion.used;
    passage.last_line = written->items[passage.end - 1].line;
    return passage;
}

static void check(const struct passages *passages, struct passage *passage)
{
    const struct tokens *const written = &passages->written, *const printed = &passages->printed;
    const size_t from = passage->first > 0
                            ? live_find_line(printed, written->items[passage->first - 1].line + 1)
                            : 0;
    const size_t to = passage->end < written->count
                          ? live_find_line(printed, passage->last_line + 1)
                          : printed->count;

    passage->printed = (struct tokens){printed->items + from, to - from};
    if (passage->expansion.is_too_big)
        return;
    macro_free(&passage->expansion);
    passage->expansion =
        macro_check(&passages->scope, written->items + passage->first,
                    passage->end - passage->first, passage->printed.items, passage->printed.count);
}

struct passage passage_at(const struct passages *passages, size_t first)
{
    struct passage passage = measure(passages, first);

    check(passages, &passage);
    return passage;
}

static bool find_from(const struct passages *passages, size_t start, uint32_t line,
                      struct passage *passage)
{
    const struct tokens *const written = &passages->written;

    for (size_t at = start; at < written->count && written->items[at].line <= line;
         at = passage->end) {
        *passage = measure(passages, at);
        if (passage->last_line >= line) {
            check(passages, passage);
            return true;
        }
        macro_free(&passage->expansion);
    }
    return false;
}

/* Returns the last start of a line, up to this one, that follows a ; { or } outside parentheses. */
static size_t likely_start(const struct tokens *written, uint32_t line)
{
    size_t start = 0;
    long depth = 0;
    bool is_settled = false;

    for (size_t at = 0; written->items[at].line < line; at++) {
        const struct token *const token = &written->items[at];
        const int sign = token->kind == TOKEN_SIGN ? *token->text : ' ';
        depth += (sign == '(') - (sign == ')');
        if (token->kind > TOKEN_COMMENT)
            is_settled = depth == 0 && (sign == ';' || sign == '{' || sign == '}');
        else if (token->kind == TOKEN_NEWLINE && is_settled)
            start = at + 1;
    }
    return start;
}

/* Only expanding the lines above tells whether a call reaches down to this one. A few of them are
 * enough, unless a macro opens a parenthesis and leaves it open; then the compiler disagrees. */
bool passage_find(const struct passages *passages, uint32_t line, struct passage *passage)
{
    if (!find_from(passages, likely_start(&passages->written, line), line, passage))
        return false;
    if (!passage->expansion.refusal || passage->expansion.is_too_big)
        return true;
    macro_free(&passage->expansion);
    return find_from(passages, 0, line, passage);
}

void passage_close(struct passages *passages)
{
    free(passages->written.items);
    free(passages->printed.items);
}
