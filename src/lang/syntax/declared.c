/* Text at the top level is cut into heads, each ending at a semicolon or a brace. A head with a
 * parameter list, and then a brace, opens a function; one that ends at a semicolon has declarators.
 * The braces of a namespace, a class or extern "C" are looked into. */
#include "lang/syntax/declared.h"

#include "base/buf.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/text.h"
#include "lang/syntax/assembly.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NESTING = 200 };

struct word {
    struct token token;
    uint32_t lead; /* the line where the comments just above it start, or else its own */
    bool apart;    /* a blank line or a directive comes before it */
};

/* What any declaration or #pragma says of a name holds for all of them. */
enum {
    TRAIT_WEAK = 1 << 0,
    TRAIT_STATIC = 1 << 1,
    TRAIT_EXTERN_C = 1 << 2,
    TRAIT_TYPE = 1 << 3,
    TRAIT_FUNCTION = 1 << 4 /* with TRAIT_TYPE, a function's type */
};

struct finder {
    struct word *words;
    size_t count;
    struct declarations found;
    struct map traits; /* from a name to an unsigned of those bits */
    size_t *branches;  /* the first word of each branch that is open */
    size_t branch_count;
    bool is_extern_c; /* the scope in hand is */
};

/* Words that have parentheses after them in a head, but name nothing. */
static const char operators[] = "__attribute__ __attribute __declspec __asm__ __asm asm alignas "
                                "_Alignas decltype typeof __typeof__ __typeof _Pragma _Atomic";
static const char aliases[] = "alias __alias__ ifunc __ifunc__";
static const char types[] =
    "void int char long short signed unsigned float double _Bool _Complex __int128";
static const char qualifiers[] = "const volatile static extern typedef inline register restrict "
                                 "constexpr __restrict __extension__ __thread _Thread_local";

static void note(struct finder *finder, const struct token *name, unsigned traits)
{
    if (traits)
        *(unsigned *)map_value(map_adopt(&finder->traits, lex_spelling(name)), sizeof traits) |=
            traits;
}

/* In a file as it is written, each branch of a conditional may open or close the same brackets.
 * Only the last is left to do so. */
static void level_branch(struct finder *finder, size_t first)
{
    long braces = 0, parentheses = 0;

    for (size_t at = first; at < finder->count; at++) {
        const struct token *const token = &finder->words[at].token;
        braces += lex_is(token, "{") - lex_is(token, "}");
        parentheses += lex_is(token, "(") - lex_is(token, ")");
    }
    if (braces < 0 || parentheses != 0)
        finder->count = first;
    for (; braces > 0 && parentheses == 0; braces--) {
        const uint32_t line = finder->words[finder->count - 1].token.line;
        *MEM_APPEND(finder->words, finder->count) =
            (struct word){{"}", 1, .line = line, .kind = TOKEN_SIGN}, .lead = line};
    }
}

/* `#pragma weak NAME = OTHER` also defines the name. */
static void read_directive(struct finder *finder, struct lexer *lexer)
{
    struct token words[4] = {0};
    size_t count = 0;

    for (struct token token; (token = lex_code(lexer)).kind > TOKEN_NEWLINE;)
        if (count < COUNT_OF(words))
            words[count++] = token;
    const bool turns = count > 0 && lex_among(words, "else elif elifdef elifndef");
    if (finder->branch_count > 0 && turns)
        level_branch(finder, finder->branches[--finder->branch_count]);
    if (turns || (count > 0 && lex_among(words, "if ifdef ifndef")))
        *MEM_APPEND(finder->branches, finder->branch_count) = finder->count;
    finder->branch_count -= finder->branch_count > 0 && count > 0 && lex_is(words, "endif");
    if (count < 3 || !lex_is(&words[0], "pragma") || !lex_is(&words[1], "weak"))
        return;
    note(finder, &words[2], TRAIT_WEAK);
    if (count > 3)
        *MEM_APPEND(finder->found.items, finder->found.count) =
            (struct declared){lex_spelling(&words[2]), DECLARED_FUNCTION, words->line, words->line,
                              .last = words->line};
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
    return is_name(finder, at) && lex_among(&finder->words[at].token, list);
}

static bool has_among(const struct finder *finder, size_t at, size_t end, const char *list)
{
    while (at < end && !is_among(finder, at, list))
        at++;
    return at < end;
}

static bool has_traits(const struct finder *finder, size_t at, unsigned wanted)
{
    char *const name = is_name(finder, at) ? lex_spelling(&finder->words[at].token) : NULL;
    const unsigned *const traits = name ? map_get(&finder->traits, name) : NULL;

    free(name);
    return traits && (*traits & wanted) == wanted;
}

/* A header may be C or C++, so the keywords that only C++ has count only where no name could be. */
static bool is_operator(const struct finder *finder, size_t at)
{
    return is_among(finder, at, operators) ||
           (is_among(finder, at, "noexcept throw requires") && !is(finder, at - 1, "*") &&
            (!is_name(finder, at - 1) || is_among(finder, at - 1, "const volatile noexcept")));
}

static bool is_overload(const struct finder *finder, size_t at)
{
    return is(finder, at, "operator") && !is(finder, at + 1, ";") &&
           (!is(finder, at + 1, "(") || is(finder, at + 3, "("));
}

static bool is_tag(const struct finder *finder, size_t at)
{
    return is_among(finder, at, "struct union enum") ||
           (is(finder, at, "class") && !is_among(finder, at - 1, "struct union") &&
            (is_name(finder, at + 1) || is(finder, at + 1, "{") || is(finder, at + 2, "[")));
}

/* Returns the index of the bracket that closes the one at open, or of the last word. */
static size_t closing(const struct finder *finder, size_t open, const char *pair)
{
    size_t depth = 0, at = open;

    for (; at + 1 < finder->count; at++) {
        const struct token *const token = &finder->words[at].token;
        if (*pair == '<' && *token->text == '(')
            at = closing(finder, at, "()");
        if (token->kind != TOKEN_SIGN || (token->length > 1 && !lex_is(token, ">>")))
            continue;
        depth += *token->text == pair[0];
        if (*token->text == pair[1] && depth <= token->length)
            break;
        depth -= *token->text == pair[1] ? token->length : 0; /* >> closes two */
    }
    return at;
}

/* Returns the last word of the brackets or the attribute that start at a word; else that word. */
static size_t skip_group(const struct finder *finder, size_t at)
{
    at += is(finder, at + 1, "(") && is_operator(finder, at);
    return is(finder, at, "(")   ? closing(finder, at, "()")
           : is(finder, at, "[") ? closing(finder, at, "[]")
           : is(finder, at, "{") ? closing(finder, at, "{}")
                                 : at;
}

/* Tells whether some words have a keyword outside their brackets. */
static bool has_specifier(const struct finder *finder, size_t at, size_t end, const char *keyword)
{
    while (at < end && !is(finder, at, keyword))
        at = skip_group(finder, at) + 1;
    return at < end;
}

/* Tells whether some words have one of the listed attributes. A parameter's does not count. */
static bool has_attribute(const struct finder *finder, size_t at, size_t end, const char *list)
{
    for (size_t last; at < end; at = last + 1) {
        last = skip_group(finder, at);
        const bool is_attribute = last > at && (is_name(finder, at) || is(finder, at + 1, "["));
        if (is_attribute && has_among(finder, at, last, list))
            return true;
    }
    return false;
}

/* In a file as it is written, a macro may stand for the attribute. */
static unsigned linkage(const struct finder *finder, size_t at, size_t name, size_t end)
{
    const bool is_weak = has_attribute(finder, at, end, "weak __weak__") ||
                         has_among(finder, at, name, "__weak __WEAK");

    return (is_weak ? TRAIT_WEAK : 0) |
           (has_specifier(finder, at, name, "static") ? TRAIT_STATIC : 0) |
           (finder->is_extern_c || has_specifier(finder, at, name, "\"C\"") ? TRAIT_EXTERN_C : 0);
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

/* Adds the name from first up to end, with the qualifiers that it has from head on. */
static struct declared *add(struct finder *finder, enum declared_kind kind, size_t head,
                            size_t first, size_t end)
{
    struct declared *const added = MEM_APPEND(finder->found.items, finder->found.count);
    const uint32_t line = finder->words[first].token.line;

    *added =
        (struct declared){spell_name(finder, head, first, end), kind, line, line, .last = line};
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
        if (is_overload(finder, at))
            for (after++; after < end && !is(finder, after, "("); after++)
                continue;
        const size_t open = after + (is(finder, after, ")") && is(finder, at - 1, "("));
        if (!is_name(finder, at) || !is(finder, open, "(") || is(finder, open + 1, "*"))
            continue;
        const size_t close = closing(finder, open, "()");
        if (is(finder, close + 1, "(") && close == open + 2)
            continue; /* a type, and then a name in parentheses */
        if (!is_operator(finder, at) && !is_among(finder, at, types)) {
            struct declared *const added = add(finder, DECLARED_FUNCTION, head, at, after);
            const unsigned traits = linkage(finder, head, at, end);
            added->is_weak = traits & TRAIT_WEAK;
            /* A C library's headers have such bodies, which are only ever inlined. */
            added->is_inline = has_specifier(finder, head, at, "extern") &&
                               has_attribute(finder, head, end, "gnu_inline __gnu_inline__");
            added->is_local = (traits & TRAIT_STATIC) || added->is_inline;
            note(finder, &finder->words[at].token, TRAIT_FUNCTION | (traits & TRAIT_EXTERN_C));
        }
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

/* Tells whether a parenthesis is part of a declarator, and opens neither parameters nor a macro's
 * arguments. */
static bool is_grouping(const struct finder *finder, size_t at, bool has_name)
{
    return is(finder, at + 1, "*") ||
           (!has_name && (!is_name(finder, at - 1) || is_among(finder, at - 1, types) ||
                          has_traits(finder, at - 1, TRAIT_TYPE)));
}

/* Returns the name of the declarator that starts at a word, or end. The first of a head has its
 * type before it. */
static size_t declarator_name(const struct finder *finder, size_t at, size_t end, bool has_type)
{
    size_t name = end;

    for (; at < end && !is(finder, at, "=") && !is(finder, at, ","); at++) {
        if (is_overload(finder, at))
            return end;
        const bool has_arguments = is(finder, at, "(") && !is_grouping(finder, at, name < end);
        if (name < end && (has_arguments || is(finder, at, ")") ||
                           (is(finder, at, "[") && !is(finder, at + 1, "["))))
            break;
        if (has_arguments) { /* a macro's, as in `ALIGNED(4) char bytes[8]` */
            at = closing(finder, at, "()");
            has_type = false;
        }
        if (is(finder, at, "<"))
            at = closing(finder, at, "<>");
        if (is(finder, at, ":")) /* a type's bases */
            while (at + 1 < end && !is(finder, at, "{"))
                at++;
        if (!is_name(finder, at) || is_operator(finder, at)) {
            has_type |= is(finder, at, "{") ||
                        (is(finder, at + 1, "(") &&
                         is_among(finder, at, "typeof __typeof__ __typeof decltype _Atomic"));
            at = is(finder, at, "(") ? at : skip_group(finder, at);
        } else if (is_tag(finder, at) || is(finder, at + 1, "::")) {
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

/* Tells whether a name is declared as a function: by parameters, by a typedef or by typeof. */
static bool declares_function(const struct finder *finder, size_t first, size_t name)
{
    if (is(finder, name + 1 + (is(finder, name - 1, "(") && is(finder, name + 1, ")")), "("))
        return true;
    if (name != first && !is(finder, name - 1, ","))
        return false;
    return is(finder, first - 1, ")")
               ? is(finder, first - 3, "(") && has_traits(finder, first - 2, TRAIT_FUNCTION)
               : !is_tag(finder, first - 2) &&
                     has_traits(finder, first - 1, TRAIT_TYPE | TRAIT_FUNCTION);
}

/* Adds what a head that ends at a semicolon defines. */
static void add_declarators(struct finder *finder, size_t head, size_t end)
{
    const size_t first = declarator_name(finder, head, end, false);
    const bool is_type = has_specifier(finder, head, first, "typedef");
    const bool is_extern = has_specifier(finder, head, first, "extern");
    const unsigned shared = linkage(finder, head, first, first);

    if (is(finder, head, "using") && is(finder, head + 2, "="))
        add(finder, DECLARED_TYPE, head, head + 1, head + 2);
    if (is_among(finder, head + is_among(finder, head, "__extension__ extern"),
                 "using template namespace"))
        return;
    for (size_t at = first; at < end; at++) {
        const size_t start = at, name = at > first ? declarator_name(finder, at, end, true) : first;
        bool has_value = false;
        for (; at < end && !is(finder, at, ","); at = skip_group(finder, at) + 1)
            has_value |= is(finder, at, "=");
        if (name == end)
            continue;
        const bool is_function = declares_function(finder, first, name);
        const bool defines = is_type || has_value || !(is_function || is_extern) ||
                             has_attribute(finder, head, first, aliases) ||
                             has_attribute(finder, start, at, aliases);
        note(finder, &finder->words[name].token,
             (is_type ? TRAIT_TYPE : shared | linkage(finder, start, start, at)) |
                 (is_function && defines ? TRAIT_FUNCTION : 0));
        if (defines)
            add(finder,
                is_type       ? DECLARED_TYPE
                : is_function ? DECLARED_FUNCTION
                              : DECLARED_VARIABLE,
                head, name, name + 1);
    }
}

static size_t read_scope(struct finder *finder, size_t at, unsigned depth, bool is_class);

/* Reads a class's braces. Its functions get its name, which parts them from those outside. */
static size_t read_members(struct finder *finder, size_t name, size_t brace, unsigned depth)
{
    const struct token *const owner = &finder->words[name].token;
    const size_t before = finder->found.count;
    const size_t close = read_scope(finder, brace + 1, depth + 1, true);

    for (size_t i = before; i < finder->found.count; i++) {
        char *const plain = finder->found.items[i].name;
        if (finder->found.items[i].kind != DECLARED_FUNCTION)
            continue;
        finder->found.items[i].name =
            mem_format("%.*s::%s", (int)owner->length, owner->text, plain);
        free(plain);
    }
    return close;
}

/* Adds the struct, class or enum whose braces open at a word, and returns their end. */
static size_t read_type(struct finder *finder, size_t tag, size_t brace, unsigned depth)
{
    size_t name = tag;

    for (size_t at = tag + 1; at < brace && !is(finder, at, ":") && !is(finder, at, "<");
         at = skip_group(finder, at) + 1)
        if (is_name(finder, at) && !is_operator(finder, at) && !is_tag(finder, at) &&
            (name == tag || !is(finder, at, "final")))
            name = at;
    if (name > tag)
        add(finder, DECLARED_TYPE, name, name, name + 1);
    if (!is(finder, tag, "enum"))
        return read_members(finder, name, brace, depth);
    const size_t close = closing(finder, brace, "{}");
    for (size_t at = brace + 1; at < close; at = skip_group(finder, at) + 1)
        if (is_name(finder, at) && (at == brace + 1 || is(finder, at - 1, ",")) &&
            !is(finder, at + 1, "("))
            add(finder, DECLARED_CONSTANT, at, at, at + 1);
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
    const bool follows_tag = head->tag != SIZE_MAX && brace <= head->tag + 2;
    size_t end = head->has_value || follows_tag ? brace : read_function(finder, head->first, brace);

    if (end == brace && (head->has_value || depth == MOST_NESTING))
        return closing(finder, brace, "{}");
    if (end == brace && head->tag != SIZE_MAX) {
        end = read_type(finder, head->tag, brace, depth);
        head->tag = SIZE_MAX;
        return end;
    }
    if (end == brace) {
        const bool was_extern_c = finder->is_extern_c;
        if (is(finder, brace - 2, "extern"))
            finder->is_extern_c = is(finder, brace - 1, "\"C\"");
        end = read_scope(finder, brace + 1, depth + 1,
                         !has_among(finder, head->first, brace, "namespace extern"));
        finder->is_extern_c = was_extern_c;
    }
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
            else if (is_tag(finder, at) && !is(finder, at - 1, "enum"))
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

/* The strings of a text's asm statements, as the assembler gets them. */
struct inline_text {
    struct buf text;
    uint32_t *lines; /* for each of its lines, the one in the C where that starts */
    size_t line_count;
    bool is_in_line;
};

/* Blank lines are left out. */
static void add_inline_byte(struct inline_text *inlined, char byte, uint32_t line)
{
    if (!inlined->is_in_line && strchr(" \t\r\n", byte))
        return;
    if (!inlined->is_in_line)
        *MEM_APPEND(inlined->lines, inlined->line_count) = line;
    inlined->is_in_line = byte != '\n';
    buf_add(&inlined->text, byte == '\r' ? " " : &byte, 1);
}

static void add_literal(struct inline_text *inlined, const struct token *literal)
{
    const bool is_raw = *literal->text == 'R';
    const char *const end = literal->text + literal->length - 1;
    uint32_t line = literal->line;

    for (const char *at = literal->text + strcspn(literal->text, is_raw ? "(" : "\"") + 1; at < end;
         at++) {
        const bool is_escaped = !is_raw && *at == '\\';
        at += is_escaped;
        if (is_escaped && (*at == 'n' || *at == 't'))
            add_inline_byte(inlined, *at == 'n' ? '\n' : '\t', line);
        else if (!is_escaped || !lex_newline(at))
            add_inline_byte(inlined, *at, line);
        line += *at == '\n';
    }
}

static void add_inline_labels(struct finder *finder)
{
    struct inline_text inlined = {0};

    for (size_t at = 0; at < finder->count; at++) {
        if (!is_among(finder, at, "asm __asm __asm__"))
            continue;
        while (is_name(finder, at + 1))
            at++;
        for (size_t i = at + 2; is(finder, at + 1, "(") && i < finder->count &&
                                finder->words[i].token.kind == TOKEN_LITERAL;
             i++)
            add_literal(&inlined, &finder->words[i].token);
        add_inline_byte(&inlined, '\n', 0);
    }
    if (!inlined.lines)
        return;
    const struct declarations labels = assembly_labels(inlined.text.data, inlined.text.length);
    for (size_t i = 0; i < labels.count; i++) {
        struct declared label = labels.items[i];
        label.line = label.first = label.last = inlined.lines[label.line - 1];
        *MEM_APPEND(finder->found.items, finder->found.count) = label;
    }
    free(labels.items);
    free(inlined.lines);
    buf_free(&inlined.text);
}

struct declarations declared_find(const char *text, size_t length, struct dialect dialect)
{
    struct finder finder = {0};

    if (dialect.assembler)
        return assembly_labels(text, length);
    if (length > 0)
        read_words(&finder, lex_start(text, length, dialect));
    read_scope(&finder, 0, 0, false);
    for (size_t i = 0; i < finder.found.count; i++) {
        struct declared *const found = &finder.found.items[i];
        const bool is_linked = found->kind != DECLARED_TYPE && found->kind != DECLARED_CONSTANT;
        const unsigned *const known = is_linked ? map_get(&finder.traits, found->name) : NULL;
        const unsigned traits = known ? *known : 0;
        found->is_weak |= (traits & TRAIT_WEAK) != 0;
        found->is_local |= !is_linked || (traits & TRAIT_STATIC) != 0;
        found->is_extern_c = (traits & TRAIT_EXTERN_C) != 0;
    }
    add_inline_labels(&finder);
    map_free_all(&finder.traits);
    free(finder.branches);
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
