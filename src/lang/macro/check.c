/* We cannot know what __COUNTER__ or __FILE__ comes to, but the compiler's result shows it. So the
 * text is first expanded with a numbered *blank* for each such value. A blank survives # and ##,
 * and is filled in from the token that the compiler has in its place:
 *
 *     ours           int tmp_<0> = log("<1>", <2>);
 *     the compiler's int tmp_7 = log("a.c", 31);
 *
 * Then the text is expanded again with those values, and that result must be the compiler's. */
#include "lang/macro/check.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* With these around its number, a blank is one token to the lexer, alone or pasted to a name. */
#define BLANK_START "0\xff"
#define BLANK_END "\xff"

struct blank {
    bool is_string;
    char *value; /* without any quotes; NULL while it is not known */
    char *guess; /* for __LINE__, its token's line: ## may use it up to form a macro's name */
};

struct blanks {
    struct blank *items;
    size_t count, next;
};

static char *quoted_if(bool is_string, const char *text)
{
    return mem_format(is_string ? "\"%s\"" : "%s", text);
}

static char *make_blank(struct macro_tokens call, void *context)
{
    struct blanks *const blanks = context;
    char *const name = lex_spelling(&call.items->token);
    char *const text = mem_format(BLANK_START "%zu" BLANK_END, blanks->count);
    struct blank *const blank = MEM_APPEND(blanks->items, blanks->count);

    blank->is_string =
        text_among(name, "__FILE__ __BASE_FILE__ __FILE_NAME__ __DATE__ __TIME__ __TIMESTAMP__");
    if (text_is(name, "__LINE__"))
        blank->guess = mem_format("%u", call.items->token.line);
    char *const token = quoted_if(blank->is_string, text);
    free(text);
    free(name);
    return token;
}

static char *next_value(struct macro_tokens call, void *context)
{
    struct blanks *const blanks = context;

    (void)call;
    if (blanks->next == blanks->count)
        return NULL;
    const struct blank *const blank = &blanks->items[blanks->next++];
    const char *const value = blank->value ? blank->value : blank->guess;
    return value ? quoted_if(blank->is_string, value) : NULL;
}

/* Returns the length of a blank's value at the start of text, given what follows the blank. */
static size_t value_length(const struct blank *blank, const char *text, const char *after)
{
    const char *const next_blank = strstr(after, BLANK_START);
    const size_t length = strlen(text);

    if (!next_blank)
        return length > strlen(after) ? length - strlen(after) : 0;
    if (blank->guess && text_after(text, blank->guess))
        return strlen(blank->guess);
    const char *const end =
        length > 0 ? memmem(text + 1, length - 1, after, (size_t)(next_blank - after)) : NULL;
    return end ? (size_t)(end - text) : 0;
}

static void fill_from(struct blanks *blanks, const char *ours, const char *theirs)
{
    for (const char *start; (start = strstr(ours, BLANK_START));) {
        char *end;
        const size_t index = strtoul(start + strlen(BLANK_START), &end, 10);
        if (strncmp(ours, theirs, (size_t)(start - ours)) != 0 || index >= blanks->count || !*end)
            return;
        struct blank *const blank = &blanks->items[index];
        theirs += start - ours;
        ours = end + strlen(BLANK_END);
        const size_t length = value_length(blank, theirs, ours);
        if (!blank->value && length > 0 && (blank->is_string || strchr("0123456789", *theirs)))
            blank->value = mem_strndup(theirs, length);
        theirs += length;
    }
}

static void fill_blanks(struct blanks *blanks, struct macro_tokens ours, struct macro_tokens theirs)
{
    for (size_t i = 0; i < ours.count && i < theirs.count; i++) {
        char *const pattern = lex_spelling(&ours.items[i].token);
        char *const text = lex_spelling(&theirs.items[i].token);
        fill_from(blanks, pattern, text);
        free(pattern);
        free(text);
    }
}

static struct macro_tokens without_pragmas(struct macro_tokens list)
{
    struct macro_tokens code = {0};

    for (size_t i = 0; i < list.count; i++)
        if (!list.items[i].pragma)
            macro_add(&code, list.items[i]);
    return code;
}

struct macro_expansion macro_check(const struct macro_scope *scope, const struct token *tokens,
                                   size_t count, const struct token *printed, size_t printed_count)
{
    struct blanks blanks = {0};
    struct macro_scope with_blanks = *scope;
    struct macro_tokens theirs = {0};

    for (size_t at = 0; (at = macro_next_code(printed, printed_count, at, false)) < printed_count;)
        macro_add(&theirs, (struct macro_token){.token = printed[at++]});
    with_blanks.compute = make_blank;
    with_blanks.compute_context = &blanks;
    struct macro_expansion expansion = macro_expand(&with_blanks, tokens, count);
    struct macro_tokens ours = without_pragmas(expansion.result);
    if (blanks.count > 0 && !expansion.is_too_big) {
        fill_blanks(&blanks, ours, theirs);
        free(ours.items);
        macro_free(&expansion);
        with_blanks.compute = next_value;
        expansion = macro_expand(&with_blanks, tokens, count);
        ours = without_pragmas(expansion.result);
    }
    if (!macro_same(ours, theirs))
        macro_refuse(&expansion, mem_strdup("gmpp's own expansion differs from the compiler's"));
    for (size_t i = 0; i < blanks.count; i++) {
        free(blanks.items[i].value);
        free(blanks.items[i].guess);
    }
    free(blanks.items);
    free(ours.items);
    free(theirs.items);
    return expansion;
}
