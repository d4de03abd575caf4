#include "query/uses.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 200, MOST_PASTES_TRIED = 100000 };

struct search {
    const struct trace *trace;
    uint32_t moment;
    bool is_condition;
    struct uses found;
    struct map listed, followed;
    struct map words;      /* all that were met: any may be an argument */
    struct strvec *pastes; /* the pieces that each run of ## joins; "" stands for a parameter */
    size_t paste_count;
    size_t tried;
};

static void search_tokens(struct search *search, const struct token *tokens, size_t count,
                          const struct strvec *parameters, unsigned depth);

static void list(struct search *search, const char *name, const struct macro *macro, unsigned depth)
{
    if (!map_add(&search->listed, name))
        return;
    *MEM_APPEND(search->found.items, search->found.count) =
        (struct use){.name = mem_strdup(name),
                     .parameters = mem_strdup(macro ? macro->parameters : ""),
                     .body = macro && macro->body ? mem_strdup(macro->body) : NULL,
                     .origin = macro ? macro->origin : (struct origin){0},
                     .depth = depth};
}

static void follow(struct search *search, const struct macro *macro, unsigned depth)
{
    struct lexer lexer = lex_start(macro->body, strlen(macro->body), search->trace->dialect);
    struct strvec parameters = {0};
    struct tokens body = {0};

    if (macro->computed || depth >= MOST_DEPTH || !map_add(&search->followed, macro->name))
        return;
    strvec_split(&parameters, macro->parameters, "(), .");
    strvec_split(&parameters, "__VA_ARGS__ __VA_OPT__", " ");
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
        *MEM_APPEND(body.items, body.count) = token;
    search_tokens(search, body.items, body.count, &parameters, depth + 1);
    strvec_free(&parameters);
    free(body.items);
}

/* Notes the run of pastes that starts at a token, and returns the index of its last piece. */
static size_t note_paste(struct search *search, const struct token *tokens, size_t count, size_t at,
                         const struct strvec *parameters)
{
    struct strvec *const paste = MEM_APPEND(search->pastes, search->paste_count);

    for (;; at += 2) {
        char *const piece = lex_spelling(&tokens[at]);
        strvec_add(paste, strvec_has(parameters, piece) ? "" : piece);
        free(piece);
        if (at + 2 >= count || !lex_is(&tokens[at + 1], "##"))
            return at;
    }
}

/* A macro with parameters is used if arguments follow, or may once it has been passed on. */
static bool may_be_called(const struct token *tokens, size_t count, size_t at, unsigned depth)
{
    if (at + 1 == count)
        return depth > 0;
    return strchr("(),", *tokens[at + 1].text) || (depth > 0 && tokens[at + 1].kind == TOKEN_NAME);
}

static void search_name(struct search *search, const char *name, const struct token *tokens,
                        size_t count, size_t at, unsigned depth)
{
    const struct macro *const macro =
        trace_macro(search->trace, name, strlen(name), search->moment);
    const bool defined = macro && macro->body;
    const bool only_tested =
        search->is_condition &&
        ((at > 0 && lex_is(&tokens[at - 1], "defined")) ||
         (at > 1 && lex_is(&tokens[at - 1], "(") && lex_is(&tokens[at - 2], "defined")));
    const bool expands =
        defined && !only_tested && (!*macro->parameters || may_be_called(tokens, count, at, depth));

    if (expands || (search->is_condition && !text_among(name, "defined true false and or not")))
        list(search, name, macro, depth);
    if (expands)
        follow(search, macro, depth);
}

/* Returns the last token of an operand that is no expression: that of __has_include or #cpu. */
static size_t skip_operand(const struct token *tokens, size_t count, size_t at)
{
    const size_t open = at + 1 + lex_is_hash(&tokens[at]);
    const bool special = lex_is_hash(&tokens[at]) || text_after(tokens[at].text, "__has_");

    if (!special || open >= count || !lex_is(&tokens[open], "("))
        return at;
    while (at + 1 < count && !lex_is(&tokens[at], ")"))
        at++;
    return at;
}

static void search_tokens(struct search *search, const struct token *tokens, size_t count,
                          const struct strvec *parameters, unsigned depth)
{
    for (size_t at = 0; at < count; at++) {
        if (depth > 0 && at + 2 < count && lex_is(&tokens[at + 1], "##")) {
            at = note_paste(search, tokens, count, at, parameters);
            continue;
        }
        char *const word = lex_spelling(&tokens[at]);
        const bool is_word = tokens[at].kind == TOKEN_NAME || tokens[at].kind == TOKEN_NUMBER;
        if (is_word && !strvec_has(parameters, word)) {
            map_add(&search->words, word);
            if (tokens[at].kind == TOKEN_NAME)
                search_name(search, word, tokens, count, at, depth);
        }
        free(word);
        at = search->is_condition ? skip_operand(tokens, count, at) : at;
    }
}

/* Tries each word that was met for each parameter of a paste, to find the macros that it forms. */
static void try_paste(struct search *search, size_t paste, size_t piece, struct buf *name)
{
    const struct strvec joined = search->pastes[paste];
    const size_t length = name->length;

    if (piece == joined.count) {
        const struct macro *const macro =
            trace_macro(search->trace, name->data, length, search->moment);
        if (macro && macro->body && !map_find(&search->listed, macro->name)) {
            list(search, macro->name, macro, 0);
            search->found.items[search->found.count - 1].pasted = true;
            follow(search, macro, 0);
        }
        return;
    }
    const char *const fixed = joined.items[piece];
    for (size_t i = 0; i < (*fixed ? 1 : search->words.count); i++) {
        if (search->tried++ > MOST_PASTES_TRIED)
            return;
        name->length = length;
        buf_add_text(name, *fixed ? fixed : search->words.entries[i].key);
        try_paste(search, paste, piece + 1, name);
    }
}

struct uses uses_find(const struct trace *trace, uint32_t moment, const struct token *tokens,
                      size_t count, bool is_condition)
{
    struct search search = {.trace = trace, .moment = moment, .is_condition = is_condition};

    search_tokens(&search, tokens, count, &(struct strvec){0}, 0);
    for (size_t i = 0; i < search.paste_count; i++) {
        struct buf name = {0};
        try_paste(&search, i, 0, &name);
        buf_free(&name);
        strvec_free(&search.pastes[i]);
    }
    free(search.pastes);
    map_free(&search.listed);
    map_free(&search.followed);
    map_free(&search.words);
    return search.found;
}

void uses_free(struct uses *uses)
{
    for (size_t i = 0; i < uses->count; i++) {
        free(uses->items[i].name);
        free(uses->items[i].parameters);
        free(uses->items[i].body);
    }
    free(uses->items);
    *uses = (struct uses){0};
}
