/* Text at the top level is cut into heads, each ending at a semicolon or a brace. A head with a
 * parameter list, and then a brace, opens a function. The braces of a namespace, a class or
 * extern "C" are looked into. */
#include "query/render/function.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

struct word {
    struct token token;
    uint32_t lead; /* the line where the comments just above it start, or else its own */
    bool apart;    /* a blank line or a directive comes before it */
};

struct finder {
    struct word *words;
    size_t count;
    struct functions found;
};

/* Words that have parentheses after them in a head, but name no function. */
static const char not_names[] = "__attribute__ __attribute __declspec __asm__ __asm asm alignas "
                                "_Alignas decltype typeof __typeof__ noexcept throw requires "
                                "_Pragma _Atomic void int char long short unsigned float double";

static void read_words(struct finder *finder, const struct listing *listing, struct dialect dialect)
{
    struct lexer lexer = lex_start(listing->text.data, listing->text.length, dialect);
    enum token_kind before = TOKEN_NEWLINE;
    bool has_code = false, apart = false;
    uint32_t lead = 0;

    lexer.at = text_skip_bom(lexer.at);
    for (struct token token; (token = lex_next(&lexer)).kind != TOKEN_END; before = token.kind) {
        if (!has_code && lex_is_hash(&token)) {
            while ((token = lex_next(&lexer)).kind > TOKEN_NEWLINE)
                lead = 0;
            apart = true;
        } else if (token.kind == TOKEN_NEWLINE) {
            lead = before == TOKEN_NEWLINE ? 0 : lead;
            apart |= before == TOKEN_NEWLINE;
            has_code = false;
        } else if (token.kind == TOKEN_COMMENT) {
            lead = lead || has_code ? lead : token.line;
        } else {
            *MEM_APPEND(finder->words, finder->count) =
                (struct word){token, lead ? lead : token.line, apart};
            apart = false;
            has_code = true;
            lead = 0;
        }
    }
}

static bool is(const struct finder *finder, size_t at, const char *text)
{
    return at < finder->count && lex_is(&finder->words[at].token, text);
}

static bool is_name(const struct finder *finder, size_t at)
{
    return at < finder->count && finder->words[at].token.kind == TOKEN_NAME;
}

static bool is_among(const struct finder *finder, size_t at, const char *list)
{
    char *const word = lex_spelling(&finder->words[at].token);
    const bool found = text_among(word, list);

    free(word);
    return found;
}

/* Returns the index of the bracket that closes the one at open, or of the last word. */
static size_t closing(const struct finder *finder, size_t open, const char *pair)
{
    size_t depth = 0, at = open;

    for (; at + 1 < finder->count; at++) {
        const struct token *const token = &finder->words[at].token;
        if (token->kind != TOKEN_SIGN)
            continue;
        depth += *token->text == pair[0];
        if (*token->text == pair[1] && depth <= token->length)
            break;
        depth -= *token->text == pair[1] ? token->length : 0; /* >> closes two */
    }
    return at;
}

static char *spell_name(const struct finder *finder, size_t head, size_t first, size_t end)
{
    struct buf name = {0};

    first -= first > head && is(finder, first - 1, "~");
    while (first >= head + 2 && is(finder, first - 1, "::") && is_name(finder, first - 2))
        first -= 2;
    for (; first < end; first++)
        buf_add(&name, finder->words[first].token.text, finder->words[first].token.length);
    return buf_take(&name);
}

/* Appends each name in a head that a parameter list follows. Where macros are not expanded, some
 * of those are macros, so there may be more than one. */
static void find_names(const struct finder *finder, size_t head, size_t end, struct strvec *names)
{
    for (size_t at = head; at < end && !is(finder, at, "="); at++) {
        if (is(finder, at, "["))
            at = closing(finder, at, "[]");
        else if (is(finder, at, "template") && is(finder, at + 1, "<"))
            at = closing(finder, at, "<>");
        size_t after = at + 1;
        if (is(finder, at, ":") && names->count > 0)
            return;
        if (is(finder, at, "operator"))
            for (after++; after < end && !is(finder, after, "("); after++)
                continue;
        const size_t open = after + (is(finder, after, ")") && is(finder, at - 1, "("));
        if (!is_name(finder, at) || !is(finder, open, "(") || is(finder, open + 1, "*"))
            continue;
        const size_t close = closing(finder, open, "()");
        if (is(finder, close + 1, "(") && close == open + 2)
            continue; /* a type, and then a name in parentheses */
        if (!is_among(finder, at, not_names))
            strvec_adopt(names, spell_name(finder, head, at, after));
        at = close;
    }
}

/* Tells whether a head is that of an old-style definition: `f(a, b) int a`. */
static bool is_old_style(const struct finder *finder, size_t head, size_t end)
{
    for (size_t at = head + 2; at + 2 < end; at++)
        if (is(finder, at, ")") && is_name(finder, at - 1) && is_name(finder, at + 1) &&
            (is(finder, at - 2, "(") || is(finder, at - 2, ",")))
            return true;
    return false;
}

/* Handles the brace that ends a head, and returns the last word that it dealt with. */
static size_t open_brace(struct finder *finder, size_t head, size_t brace)
{
    struct strvec names = {0};

    find_names(finder, head, brace, &names);
    if (names.count == 0)
        return is(finder, brace - 1, "=") ? closing(finder, brace, "{}") : brace;
    size_t close = closing(finder, brace, "{}");
    /* A constructor's initialisers may have braces of their own. */
    while (is(finder, close + 1, ",") || is(finder, close + 1, "{")) {
        while (close + 1 < finder->count && !is(finder, close, "{"))
            close++;
        close = closing(finder, close, "{}");
    }
    for (size_t i = 0; i < names.count; i++)
        *MEM_APPEND(finder->found.items, finder->found.count) = (struct function){
            names.items[i], finder->words[head].lead - 1, finder->words[close].token.line - 1};
    free(names.items);
    return close;
}

struct functions function_find_all(const struct listing *listing, struct dialect dialect)
{
    struct finder finder = {0};

    if (listing->count > 0)
        read_words(&finder, listing, dialect);
    for (size_t at = 0, head = 0, old_style = 0; at < finder.count; at++) {
        if (is(&finder, at, "(")) {
            at = closing(&finder, at, "()");
            /* A macro's use may be a whole declaration, with no semicolon. */
            head = is_name(&finder, at + 1) && finder.words[at + 1].apart ? at + 1 : head;
        } else if (is(&finder, at, "{")) {
            at = open_brace(&finder, at == head && is(&finder, at - 1, ";") ? old_style : head, at);
            head = at + 1;
        } else if (is(&finder, at, ";") || is(&finder, at, "}") ||
                   (is(&finder, at, ":") && is_among(&finder, head, "public protected private"))) {
            old_style = is_old_style(&finder, head, at) ? head : old_style;
            head = at + 1;
        }
    }
    free(finder.words);
    return finder.found;
}

bool function_is_named(const struct function *function, const char *name)
{
    const size_t whole = strlen(function->name), tail = strlen(name);

    return text_ends(function->name, name) &&
           (whole == tail || function->name[whole - tail - 1] == ':');
}

void function_free_all(struct functions *functions)
{
    for (size_t i = 0; i < functions->count; i++)
        free(functions->items[i].name);
    free(functions->items);
    *functions = (struct functions){0};
}
