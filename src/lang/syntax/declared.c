/* Text at the top level is cut into heads, each ending at a semicolon or a brace. A head with a
 * parameter list, and then a brace, opens a function; one that ends at a semicolon has declarators.
 * The braces of a namespace, a class or extern "C" are looked into. */
#include "lang/syntax/declared.h"

#include "base/buf.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NESTING = 200, LONGEST_KEYWORD = 31 };

struct word {
    struct token token;
    uint32_t lead; /* the line where the comments just above it start, or else its own */
    bool apart;    /* a blank line or a directive comes before it */
};

struct finder {
    struct word *words;
    size_t count;
    struct declarations found;
    struct map weak; /* the names that a #pragma or an assembler's directive makes so */
};

/* Words that have parentheses after them in a head, but name nothing. */
static const char operators[] = "__attribute__ __attribute __declspec __asm__ __asm asm alignas "
                                "_Alignas decltype typeof __typeof__ __typeof noexcept throw "
                                "requires _Pragma _Atomic";
static const char types[] = "void int char long short signed unsigned float double _Bool __int128";
static const char qualifiers[] = "const volatile static extern typedef inline register restrict "
                                 "constexpr __restrict __extension__ __thread _Thread_local";
static const char tags[] = "struct union class enum";

static void read_directive(struct finder *finder, struct lexer *lexer)
{
    struct token before = {0};

    for (struct token token; (token = lex_code(lexer)).kind > TOKEN_NEWLINE; before = token) {
        if (before.text && lex_is(&before, "weak")) {
            char *const name = lex_spelling(&token);
            map_add(&finder->weak, name);
            free(name);
        }
    }
}

static void read_words(struct finder *finder, struct lexer lexer)
{
    enum token_kind before = TOKEN_NEWLINE;
    bool has_code = false, apart = false;
    uint32_t lead = 0;

    lexer.at = text_skip_bom(lexer.at);
    for (struct token token; (token = lex_next(&lexer)).kind != TOKEN_END; before = token.kind) {
        if (!has_code && lex_is_hash(&token)) {
            read_directive(finder, &lexer);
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
    char word[LONGEST_KEYWORD + 1] = "";

    if (!is_name(finder, at) || finder->words[at].token.length > LONGEST_KEYWORD)
        return false;
    memcpy(word, finder->words[at].token.text, finder->words[at].token.length);
    return text_among(word, list);
}

static bool has_among(const struct finder *finder, size_t at, size_t end, const char *list)
{
    while (at < end && !is_among(finder, at, list))
        at++;
    return at < end;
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

/* Adds the name from first up to end. Its specifiers are those from head up to head_end. */
static struct declared *add(struct finder *finder, enum declared_kind kind, size_t head,
                            size_t first, size_t end, size_t head_end)
{
    struct declared *const added = MEM_APPEND(finder->found.items, finder->found.count);
    const uint32_t line = finder->words[first].token.line;
    const bool is_linked = kind == DECLARED_FUNCTION || kind == DECLARED_VARIABLE;

    *added = (struct declared){
        spell_name(finder, head, first, end),
        kind,
        line,
        line,
        line,
        .is_weak = is_linked && has_among(finder, head, head_end, "weak __weak__ __weak"),
        .is_local =
            !is_linked || has_among(finder, head, first < head_end ? first : head_end, "static")};
    return added;
}

/* Adds each name in a head that a parameter list follows. Where macros are not expanded, some of
 * those are macros, so there may be more than one. */
static void add_functions(struct finder *finder, size_t head, size_t end)
{
    const size_t before = finder->found.count;

    for (size_t at = head; at < end && !is(finder, at, "="); at++) {
        if (is(finder, at, "[") || is(finder, at, "{"))
            at = closing(finder, at, is(finder, at, "[") ? "[]" : "{}");
        else if (is(finder, at, "template") && is(finder, at + 1, "<"))
            at = closing(finder, at, "<>");
        size_t after = at + 1;
        if (is(finder, at, ":") && finder->found.count > before)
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
        if (!is_among(finder, at, operators) && !is_among(finder, at, types))
            add(finder, DECLARED_FUNCTION, head, at, after, end);
        at = close;
    }
}

/* Tells whether a head is that of an old-style definition: `f(a, b) int a`. */
static bool is_old_style(const struct finder *finder, size_t head, size_t end)
{
    for (size_t at = head + 2; at + 2 < end && !is(finder, at, "{"); at++)
        if (is(finder, at, ")") && is_name(finder, at - 1) && is_name(finder, at + 1) &&
            (is(finder, at - 2, "(") || is(finder, at - 2, ",")))
            return true;
    return false;
}

/* Returns the last word of the brackets or the attribute that start at a word; else that word. */
static size_t skip_group(const struct finder *finder, size_t at)
{
    at += is(finder, at + 1, "(") && is_among(finder, at, operators);
    return is(finder, at, "(")   ? closing(finder, at, "()")
           : is(finder, at, "[") ? closing(finder, at, "[]")
           : is(finder, at, "{") ? closing(finder, at, "{}")
                                 : at;
}

/* Returns the name of the declarator that starts at a word, or end. The first of a head has its
 * type before it. */
static size_t declarator_name(const struct finder *finder, size_t at, size_t end, bool has_type)
{
    size_t name = end;

    for (; at < end && !is(finder, at, "=") && !is(finder, at, ","); at++) {
        if (is(finder, at, "(") && !is(finder, at + 1, "*"))
            break;
        if (is(finder, at, "<"))
            at = closing(finder, at, "<>");
        if (!is_name(finder, at) || is_among(finder, at, operators)) {
            has_type |= is(finder, at, "{") || is_among(finder, at, "typeof __typeof__ __typeof");
            at = is(finder, at, "(") ? at : skip_group(finder, at);
        } else if (is_among(finder, at, tags) || is(finder, at + 1, "::")) {
            has_type &= is(finder, at + 1, "::");
        } else if (!is_among(finder, at, qualifiers)) {
            const bool is_attribute =
                name + 1 == at && text_after(finder->words[at].token.text, "__");
            if (has_type && !is_attribute && !is(finder, at + 1, "{") &&
                !is_among(finder, at, types))
                name = at;
            has_type = true;
        }
    }
    return name;
}

/* Adds what a head that ends at a semicolon defines. */
static void add_declarators(struct finder *finder, size_t head, size_t end)
{
    size_t specifiers = head;

    while (specifiers < end && is_among(finder, specifiers, qualifiers))
        specifiers++;
    const bool is_type = has_among(finder, head, specifiers, "typedef");
    const bool is_extern = has_among(finder, head, specifiers, "extern");
    if (is(finder, head, "using") && is(finder, head + 2, "="))
        add(finder, DECLARED_TYPE, head, head + 1, head + 2, head);
    if (is_among(finder, head, "using template namespace"))
        return;
    for (size_t at = head, first = end; at < end; at++) {
        const size_t name = declarator_name(finder, at, end, at > head);
        size_t sign = end; /* its = */
        first = first < name ? first : name;
        for (; at < end && !is(finder, at, ","); at = skip_group(finder, at) + 1)
            sign = sign == end && is(finder, at, "=") ? at : sign;
        const bool is_function = is(finder, name + 1, "(");
        if (name < end && (is_type || sign < end || !(is_function || is_extern) ||
                           has_among(finder, name + 1, at, "alias __alias__")))
            add(finder,
                is_type       ? DECLARED_TYPE
                : is_function ? DECLARED_FUNCTION
                              : DECLARED_VARIABLE,
                head, name, name + 1,
                first != name ? first
                : sign < at   ? sign
                              : at);
    }
}

static size_t read_scope(struct finder *finder, size_t at, unsigned depth, bool is_class);

/* Adds the struct, class or enum whose braces open at a word, and returns their end. */
static size_t read_type(struct finder *finder, size_t tag, size_t brace, unsigned depth)
{
    size_t name = tag;

    for (size_t at = tag + 1; at < brace && !is(finder, at, ":"); at = skip_group(finder, at) + 1)
        if (is_name(finder, at) && !is_among(finder, at, operators) &&
            !is_among(finder, at, "class struct final"))
            name = at;
    if (name > tag)
        add(finder, DECLARED_TYPE, name, name, name + 1, name);
    if (!is(finder, tag, "enum"))
        return read_scope(finder, brace + 1, depth + 1, true);
    const size_t close = closing(finder, brace, "{}");
    for (size_t at = brace + 1; at < close; at = skip_group(finder, at) + 1)
        if (is_name(finder, at) && (at == brace + 1 || is(finder, at - 1, ",")) &&
            !is(finder, at + 1, "("))
            add(finder, DECLARED_CONSTANT, at, at, at + 1, at);
    return close;
}

/* If a head opens a function, adds that and returns its last word; otherwise returns brace. */
static size_t read_function(struct finder *finder, size_t head, size_t brace)
{
    const size_t before = finder->found.count;

    add_functions(finder, head, brace);
    if (finder->found.count == before)
        return brace;
    size_t close = closing(finder, brace, "{}");
    /* A constructor's initialisers may have braces of their own. */
    while (is(finder, close + 1, ",") || is(finder, close + 1, "{")) {
        while (close + 1 < finder->count && !is(finder, close, "{"))
            close++;
        close = closing(finder, close, "{}");
    }
    for (size_t i = before; i < finder->found.count; i++) {
        finder->found.items[i].first = finder->words[head].lead;
        finder->found.items[i].last = finder->words[close].token.line;
    }
    return close;
}

/* Where a scope's reading has got to. */
struct head {
    size_t first;
    size_t tag;      /* its struct, class or enum whose braces are yet to come; or SIZE_MAX */
    bool has_value;  /* an = has come */
    size_t declared; /* how many had been found when it began */
};

static struct head head_at(const struct finder *finder, size_t first)
{
    return (struct head){first, SIZE_MAX, false, finder->found.count};
}

/* Handles a brace in a head, and returns the last word that it dealt with. */
static size_t open_brace(struct finder *finder, struct head *head, size_t brace, unsigned depth)
{
    size_t end = head->has_value ? brace : read_function(finder, head->first, brace);

    if (end == brace && (head->has_value || depth == MOST_NESTING))
        return closing(finder, brace, "{}");
    if (end == brace && head->tag != SIZE_MAX) {
        end = read_type(finder, head->tag, brace, depth);
        head->tag = SIZE_MAX;
        return end;
    }
    if (end == brace)
        end = read_scope(finder, brace + 1, depth + 1,
                         !has_among(finder, head->first, brace, "namespace extern"));
    *head = head_at(finder, end + 1);
    return end;
}

/* Reads from a word to the brace that closes its scope, which it returns. */
static size_t read_scope(struct finder *finder, size_t at, unsigned depth, bool is_class)
{
    struct head head = head_at(finder, at), old_style = head;

    for (; at < finder->count && !(depth > 0 && is(finder, at, "}")); at++) {
        if (is_name(finder, at)) {
            if (is(finder, at, "template") && is(finder, at + 1, "<"))
                at = closing(finder, at, "<>");
            else if (is_among(finder, at, tags) && !is(finder, at - 1, "enum"))
                head.tag = at;
        } else if (is(finder, at, "(")) {
            at = closing(finder, at, "()");
            /* A macro's use may be a whole declaration, with no semicolon. */
            if (is_name(finder, at + 1) && finder->words[at + 1].apart)
                head = head_at(finder, at + 1);
        } else if (is(finder, at, "=")) {
            head.has_value |= !is(finder, at - 1, "operator");
        } else if (is(finder, at, "{")) {
            if (at == head.first && is(finder, at - 1, ";")) {
                /* What looked like variables were the parameters. */
                while (finder->found.count > old_style.declared)
                    free(finder->found.items[--finder->found.count].name);
                head = old_style;
            }
            at = open_brace(finder, &head, at, depth);
            old_style = head;
        } else if (is(finder, at, ";") || is(finder, at, "}") ||
                   (is(finder, at, ":") &&
                    is_among(finder, head.first, "public protected private"))) {
            old_style = is_old_style(finder, head.first, at) ? head : old_style;
            if (!is_class)
                add_declarators(finder, head.first, at);
            head = head_at(finder, at + 1);
        }
    }
    return at < finder->count ? at : finder->count - 1;
}

/* An assembler's own macros are never expanded here, so `func NAME` and `ENTRY(NAME)` count too. */
static bool opens_routine(const struct finder *finder, size_t at)
{
    char *const word = lex_spelling(&finder->words[at].token);
    const bool opens = is_name(finder, at) && !strcasestr(word, "end") &&
                       (strcasestr(word, "func") || strcasestr(word, "entry"));

    free(word);
    return opens;
}

static void read_assembly(struct finder *finder)
{
    struct map exported = {0};

    for (size_t at = 0; at < finder->count; at++) {
        if (at > 0 && !is(finder, at - 1, ";") &&
            finder->words[at - 1].token.line == finder->words[at].token.line)
            continue;
        const size_t operand = at + 1 + is(finder, at + 1, "(");
        if (is_name(finder, at) && is(finder, at + 1, ":"))
            add(finder, DECLARED_LABEL, at, at, at + 1, at);
        else if (is_name(finder, operand) && opens_routine(finder, at))
            add(finder, DECLARED_LABEL, at, operand, operand + 1, at);
        if (is(finder, at, ".") && is_among(finder, at + 1, "weak global globl") &&
            is_name(finder, at + 2)) {
            char *const name = lex_spelling(&finder->words[at + 2].token);
            map_add(is(finder, at + 1, "weak") ? &finder->weak : &exported, name);
            free(name);
        }
    }
    for (size_t i = 0; i < finder->found.count; i++) {
        const char *const name = finder->found.items[i].name;
        finder->found.items[i].is_local =
            !map_find(&exported, name) && !map_find(&finder->weak, name);
    }
    map_free(&exported);
}

struct declarations declared_find(const char *text, size_t length, struct dialect dialect)
{
    struct finder finder = {0};

    if (length > 0)
        read_words(&finder, lex_start(text, length, dialect));
    if (dialect.assembler)
        read_assembly(&finder);
    else
        read_scope(&finder, 0, 0, false);
    for (size_t i = 0; i < finder.found.count && finder.weak.count > 0; i++)
        finder.found.items[i].is_weak |= map_find(&finder.weak, finder.found.items[i].name) != NULL;
    map_free(&finder.weak);
    free(finder.words);
    return finder.found;
}

bool declared_fits(const char *name, const char *glob)
{
    const bool is_plain = !strpbrk(glob, "*?[");

    for (; name; name = strstr(name, "::") ? strstr(name, "::") + 2 : NULL)
        if (text_is(name, glob) || (!is_plain && fnmatch(glob, name, 0) == 0))
            return true;
    return false;
}

void declared_free(struct declarations *declarations)
{
    for (size_t i = 0; i < declarations->count; i++)
        free(declarations->items[i].name);
    free(declarations->items);
    *declarations = (struct declarations){0};
}
