#include "lang/value/target.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/cc/family.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TYPEDEF_DEPTH = 16, MOST_TYPE_WORDS = 8 };

static const struct machine usual_machines[VALUE_MOST_MACHINES] = {
    {{1, 8, 16, 16, 32, 64}, 16, false, {RANK_INT, true}},
    {{1, 8, 16, 32, 32, 64}, 32, false, {RANK_INT, true}},
    {{1, 8, 16, 32, 32, 64}, 32, true, {RANK_INT, true}},
    {{1, 8, 16, 32, 64, 64}, 64, false, {RANK_LONG, true}},
};

/* Returns a body as the compiler itself defined it, whatever the unit did to it later; or NULL. */
static const char *built_in(const struct trace *trace, const char *name)
{
    const struct macro *macro = trace_macro(trace, name, strlen(name), trace->macro_count);

    while (macro && macro->previous != SOURCE_NONE)
        macro = &trace->macros[macro->previous];
    return macro && macro->origin.kind == ORIGIN_BUILT_IN ? macro->body : NULL;
}

static unsigned built_in_number(const struct trace *trace, const char *name)
{
    const char *const body = built_in(trace, name);
    return body ? (unsigned)strtoul(body, NULL, 10) : 0;
}

static void enter_typedef(struct map *typedefs, const struct token *words, size_t count)
{
    char *const name = lex_spelling(&words[count - 1]);
    const bool is_new = !map_find(typedefs, name);
    struct map_entry *const entry = map_enter(typedefs, name);
    struct buf meaning = {0};

    buf_add_text(&meaning, "");
    for (size_t i = 0; i + 1 < count; i++)
        buf_format(&meaning, "%.*s ", (int)words[i].length, words[i].text);
    if (is_new) {
        entry->value = buf_take(&meaning);
    } else if (entry->value && !text_is(entry->value, meaning.data)) {
        free(entry->value);
        entry->value = NULL;
    }
    buf_free(&meaning);
    free(name);
}

/* Finds each "typedef WORD... NAME;" that the compiler printed for the project's files. A name with
 * two meanings, as in two functions, is left with none. */
static void find_typedefs(struct value_target *target)
{
    const struct trace *const trace = target->trace;
    struct token words[MOST_TYPE_WORDS];

    target->has_typedefs = true;
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        size_t count = MOST_TYPE_WORDS; /* as many as that: it is in no plain typedef */
        for (size_t p = 0; p < trace->inclusions[i].piece_count; p++) {
            const struct piece *const piece = &trace->inclusions[i].pieces[p];
            struct lexer lexer = lex_start(piece->text, piece->length, trace->dialect);
            if (count == MOST_TYPE_WORDS && !memmem(piece->text, piece->length, "typedef", 7))
                continue;
            for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
                if (lex_is(&token, ";") && count > 1 && count < MOST_TYPE_WORDS)
                    enter_typedef(&target->typedefs, words, count);
                if (lex_is(&token, "typedef"))
                    count = 0;
                else if (token.kind == TOKEN_NAME && count < MOST_TYPE_WORDS)
                    words[count++] = token;
                else
                    count = MOST_TYPE_WORDS;
            }
        }
    }
}

/* Returns the words that a name stands for, or NULL. For a standard name such as uint32_t, they are
 * in the compiler's __UINT32_TYPE__. A C library may choose its own "fast" types. */
static const char *meaning_of(struct value_target *target, const struct token *token)
{
    char *const name = lex_spelling(token);

    if (!target->has_typedefs)
        find_typedefs(target);
    const struct map_entry *const own = map_find(&target->typedefs, name);
    const char *meaning = own ? own->value : NULL;
    if (!own && text_ends(name, "_t") && !strstr(name, "fast")) {
        char *const macro = mem_format("__%sYPE__", name);
        for (char *at = macro; *at; at++)
            *at = (char)toupper((unsigned char)*at);
        meaning = built_in(target->trace, macro);
        free(macro);
    }
    free(name);
    return meaning;
}

/* The keywords of a type so far, which may come in any order. */
struct spelling {
    enum rank rank;
    bool any, is_signed, is_unsigned;
};

static bool add_words(struct value_target *target, struct spelling *spelling, const char *text,
                      unsigned depth);

static bool add_word(struct value_target *target, struct spelling *spelling,
                     const struct token *word, unsigned depth)
{
    if (lex_is(word, "const") || lex_is(word, "volatile"))
        return true;
    if (lex_is(word, "unsigned"))
        spelling->is_unsigned = true;
    else if (lex_is(word, "signed") || lex_is(word, "__signed__"))
        spelling->is_signed = true;
    else if (lex_is(word, "long"))
        spelling->rank = spelling->rank == RANK_LONG ? RANK_LONG_LONG : RANK_LONG;
    else if (lex_is(word, "short"))
        spelling->rank = RANK_SHORT;
    else if (lex_is(word, "char"))
        spelling->rank = RANK_CHAR;
    else if (lex_is(word, "_Bool") || (target->knows_true && lex_is(word, "bool")))
        spelling->rank = RANK_BOOL;
    else if (!lex_is(word, "int"))
        return word->kind == TOKEN_NAME && !spelling->any && depth < MOST_TYPEDEF_DEPTH &&
               add_words(target, spelling, meaning_of(target, word), depth + 1);
    spelling->any = true;
    return true;
}

static bool add_words(struct value_target *target, struct spelling *spelling, const char *text,
                      unsigned depth)
{
    if (!text)
        return false;
    struct lexer lexer = lex_start(text, strlen(text), target->trace->dialect);
    struct spelling longer = *spelling;
    for (struct token word; (word = lex_code(&lexer)).kind != TOKEN_END;)
        if (!add_word(target, &longer, &word, depth))
            return false;
    *spelling = longer;
    return true;
}

size_t value_read_type(struct value_target *target, const struct machine *machine,
                       const struct token *tokens, size_t count, struct integer_type *type)
{
    struct spelling spelling = {.rank = RANK_INT};
    size_t taken = 0;

    while (taken < count && add_word(target, &spelling, &tokens[taken], 0))
        taken++;
    const bool is_plain_char = spelling.rank == RANK_CHAR && !spelling.is_signed;
    *type =
        (struct integer_type){spelling.rank, spelling.is_unsigned || spelling.rank == RANK_BOOL ||
                                                 (is_plain_char && machine->char_is_unsigned)};
    return spelling.any ? taken : 0;
}

bool value_wide_type(struct value_target *target, char prefix, struct integer_type *type)
{
    const char *const macro = prefix == 'L'   ? "__WCHAR_TYPE__"
                              : prefix == 'u' ? "__CHAR16_TYPE__"
                                              : "__CHAR32_TYPE__";
    struct spelling spelling = {.rank = RANK_INT};
    const bool known = add_words(target, &spelling, built_in(target->trace, macro), 0);

    *type = (struct integer_type){spelling.rank, spelling.is_unsigned};
    return known && spelling.rank > RANK_CHAR;
}

static bool read_machine(struct value_target *target, struct machine *machine)
{
    static const char *const sizes[] = {"__SIZEOF_SHORT__", "__SIZEOF_INT__", "__SIZEOF_LONG__",
                                        "__SIZEOF_LONG_LONG__"};
    const struct trace *const trace = target->trace;
    const unsigned byte = built_in_number(trace, "__CHAR_BIT__");
    struct spelling size = {.rank = RANK_INT};
    bool known = add_words(target, &size, built_in(trace, "__SIZE_TYPE__"), 0);

    *machine =
        (struct machine){{1, byte},
                         byte * built_in_number(trace, "__SIZEOF_POINTER__"),
                         built_in(trace, family_named(trace->compiler)->unsigned_chars) != NULL,
                         {size.rank, true}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const unsigned bits = byte * built_in_number(trace, sizes[i]);
        machine->bits[RANK_SHORT + i] = bits;
        known &= bits > 0 && bits <= 64;
    }
    return known && machine->pointer_bits > 0;
}

void value_open_target(struct value_target *target, const struct trace *trace)
{
    const unsigned standard = built_in_number(trace, "__STDC_VERSION__");
    const unsigned plus = built_in_number(trace, "__cplusplus");

    *target = (struct value_target){.trace = trace,
                                    .machine_count = 1,
                                    .is_c90 = standard < 199901 && plus < 201103,
                                    .knows_true = plus != 0 || standard >= 202311,
                                    .knows_ascii = true};
    for (size_t i = 0; i < trace->arguments->count; i++)
        target->knows_ascii &= !strstr(trace->arguments->items[i], "exec-charset=");
    const struct family *const family = family_named(trace->compiler);
    if (family->int_bits > 0) { /* A pointer may have a third byte, for its kind of memory. */
        struct machine *const machines = target->machines;
        machines[0] = usual_machines[0];
        machines[0].bits[RANK_INT] = family->int_bits;
        machines[0].char_is_unsigned = built_in(trace, family->unsigned_chars) != NULL;
        machines[1] = machines[0];
        machines[1].pointer_bits += 8;
        target->machine_count = 2;
    } else if (!read_machine(target, &target->machines[0])) {
        memcpy(target->machines, usual_machines, sizeof usual_machines);
        target->machine_count = COUNT_OF(usual_machines);
    }
}

void value_close_target(struct value_target *target)
{
    map_free_all(&target->typedefs);
}
