#include "query/render/partly.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/macro/check.h"
#include "query/render/align.h"

#include <stdlib.h>
#include <string.h>

/* Many units read one header, and one warning is enough. */
static void warn_once(const struct passages *passages, const struct passage *passage,
                      const char *outcome, const char *reason)
{
    static struct map warned;
    char *const place = mem_format("%s:%u", passages->scope.inclusion->name, passage->first_line);

    if (map_add(&warned, place))
        diag_warn("%s is %s, since %s", place, outcome, reason);
    free(place);
}

/* Marks the written tokens that are not in their places in the result. */
static bool *mark_replaced(const struct token *written, size_t count, struct macro_tokens result)
{
    bool *const replaced = mem_alloc(count + 1, sizeof *replaced);
    size_t next = 0;

    for (size_t at = 0; at < count; at++) {
        while (next < result.count && result.items[next].step != MACRO_NONE)
            next++;
        if (written[at].kind <= TOKEN_COMMENT)
            continue;
        const struct token *const kept = next < result.count ? &result.items[next].token : NULL;
        replaced[at] = !kept || kept->text != written[at].text;
        /* A token that was written over two lines has been joined in a copy. */
        next += kept && (!replaced[at] ||
                         (kept->line == written[at].line && kept->length < written[at].length &&
                          memchr(written[at].text, '\n', written[at].length)));
    }
    return replaced;
}

static bool is_expanded(const struct macro_expansion *expansion, const char *names)
{
    for (size_t i = 0; i < expansion->name_count; i++)
        if (expansion->names[i].expanded && text_among(expansion->names[i].name, names))
            return true;
    return false;
}

/* Returns the place that a passage must seem to have for its __LINE__ and __FILE__ to come out as
 * they did. In a call of several lines, __LINE__ is the first for GCC and the last for clang. */
static struct listing_pin place_of(const struct passage *passage, bool is_one_line)
{
    static struct map files;
    struct listing_pin pin = {passage->first_line, NULL};

    for (uint32_t i = 0; i < passage->expansion.step_count; i++) {
        const struct macro_step *const step = &passage->expansion.steps[i];
        if (step->kind != STEP_COMPUTED)
            continue;
        char *const value = macro_text(step->replacement);
        const uint32_t line = (uint32_t)strtoul(value, NULL, 10);
        if (text_is(step->macro->name, "__FILE__") ||
            (text_is(step->macro->name, "__FILE_NAME__") && !pin.file))
            pin.file = map_enter(&files, value)->key;
        else if (text_is(step->macro->name, "__LINE__") && is_one_line)
            pin.line = line;
        else if (text_is(step->macro->name, "__LINE__") &&
                 (line < passage->first_line || line > passage->last_line))
            pin.line = line - (step->call.items->token.line - passage->first_line);
        free(value);
    }
    return pin;
}

static bool has_pragma(const struct token *written, size_t count)
{
    for (size_t at = 0; at < count; at++)
        if (written[at].kind > TOKEN_COMMENT && macro_next_code(written, count, at, true) > at)
            return true;
    return false;
}

/* Lays the result over the written lines; false, with nothing added, if that text does not give the
 * compiler's tokens. Spacing that is taken from the written lines can change what a # makes. */
static bool add_lines(const struct passages *passages, const struct passage *passage,
                      const struct alignment *lines, struct listing *listing)
{
    const size_t first = listing->count, start = listing->text.length;
    struct tokens text = {0};

    align_lines(lines, listing);
    struct lexer lexer = lex_start(listing->text.data + start, listing->text.length - start,
                                   passages->scope.trace->dialect);
    lexer.line = passage->first_line;
    for (struct token token; (token = lex_next(&lexer)).kind != TOKEN_END;)
        *MEM_APPEND(text.items, text.count) = token;
    struct macro_expansion rest = macro_check(&passages->scope, text.items, text.count,
                                              passage->printed.items, passage->printed.count);
    const bool agrees = !rest.refusal;
    for (size_t i = first; memchr(lines->is_call, true, lines->written_count) && i < listing->count;
         i++)
        listing->lines[i].expanded = true;
    if (is_expanded(&rest, "__LINE__ __FILE__ __FILE_NAME__"))
        listing->lines[first].pin = place_of(passage, listing->count == first + 1);
    if (!agrees)
        listing_truncate(listing, first);
    macro_free(&rest);
    free(text.items);
    return agrees;
}

/* Keeps the written layout if it can, and else only the indentation and the comments. */
static bool add_result(const struct passages *passages, const struct passage *passage,
                       struct macro_tokens result, struct listing *listing)
{
    const struct token *const written = passages->written.items + passage->first;
    const size_t count = passage->end - passage->first;
    struct token *const printed = macro_as_text(result);
    bool *const replaced = mark_replaced(written, count, result);
    const struct alignment lines = {written, replaced, count, printed, result.count};
    bool added = add_lines(passages, passage, &lines, listing);

    for (size_t i = 0; i < count; i++)
        replaced[i] = written[i].kind > TOKEN_COMMENT;
    added = added || add_lines(passages, passage, &lines, listing);
    free(replaced);
    free(printed);
    return added;
}

bool partly_add(const struct passages *passages, const struct passage *passage,
                const struct macro_policy *policy, struct listing *listing)
{
    const struct token *const written = passages->written.items + passage->first;

    if (passage->expansion.refusal) {
        warn_once(passages, passage, "expanded in full", passage->expansion.refusal);
        return false;
    }
    if (has_pragma(written, passage->end - passage->first))
        return false;
    struct macro_expansion partial =
        macro_partial(&passages->scope, policy, written, &passage->expansion);
    if (!partial.refusal && !add_result(passages, passage, partial.result, listing))
        macro_refuse(&partial, mem_strdup("gmpp found no other text that means the same"));
    const bool fails = partial.refusal != NULL;
    if (fails) {
        warn_once(passages, passage, "left as written", partial.refusal);
        macro_free(&partial);
        partial = macro_expand_none(passages->scope.trace, written, passage->end - passage->first);
    }
    const bool added = !fails || add_result(passages, passage, partial.result, listing);
    macro_free(&partial);
    return added;
}
