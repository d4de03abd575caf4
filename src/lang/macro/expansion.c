#include "lang/macro/expansion.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

void macro_refuse(struct macro_expansion *expansion, char *reason)
{
    if (expansion->refusal)
        free(reason);
    else
        expansion->refusal = reason;
}

void macro_refuse_depth(struct macro_expansion *expansion)
{
    expansion->is_too_big |= !expansion->refusal;
    macro_refuse(expansion, mem_format("its calls are nested deeper than gmpp's limit of %d",
                                       MACRO_MOST_NESTING));
}

bool macro_spend(struct macro_expansion *expansion, size_t tokens)
{
    expansion->cost += tokens;
    if (expansion->cost > MACRO_MOST_TOKENS && !expansion->refusal) {
        expansion->refusal =
            mem_format("its steps pass gmpp's limit of %d tokens", MACRO_MOST_TOKENS);
        expansion->is_too_big = true;
    }
    return !expansion->refusal;
}

struct token macro_spell(struct macro_expansion *expansion, char *text, struct dialect dialect)
{
    const size_t length = strlen(text);
    struct lexer lexer = lex_start(text, length, dialect);

    macro_spend(expansion, 1 + length / MACRO_BYTES_A_TOKEN);
    strvec_adopt(&expansion->spellings, text);
    return lex_next(&lexer);
}

void macro_note(struct macro_expansion *expansion, uint32_t step, struct macro_note note)
{
    struct macro_notes *const notes =
        step == MACRO_NONE ? &expansion->notes : &expansion->steps[step].notes;

    macro_spend(expansion, 3); /* as many as it holds */
    *MEM_APPEND(notes->items, notes->count) = note;
}

/* The operand of _Pragma loses its quotes, and the backslash of each \" and \\. */
static char *pragma_text(const struct token *string)
{
    const char *const end = string->text + string->length - 1;
    struct buf text = {0};

    buf_add_text(&text, "_Pragma acts as the line #pragma ");
    for (const char *at = string->text + strcspn(string->text, "\"'") + 1; at < end; at++) {
        at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
        buf_add_char(&text, *at);
    }
    return buf_take(&text);
}

#define SPELT(token) (int)(token).length, (token).text

char *macro_note_text(const struct macro_note *note)
{
    switch (note->kind) {
    case NOTE_PASTED:
        return mem_format("## pastes %.*s and %.*s into %.*s", SPELT(note->subject),
                          SPELT(note->other), SPELT(note->made));
    case NOTE_STRINGIFIED:
        return mem_format("# stringifies %.*s into %.*s", SPELT(note->subject), SPELT(note->made));
    case NOTE_COMMA_DROPPED:
        return mem_format("the comma before ## %.*s is dropped, since there is no such argument",
                          SPELT(note->subject));
    case NOTE_OPTION_KEPT:
        return mem_strdup("__VA_OPT__ keeps its text, since there are variable arguments");
    case NOTE_OPTION_DROPPED:
        return mem_strdup("__VA_OPT__ drops its text, since there are no variable arguments");
    case NOTE_BLOCKED:
        return mem_format("%.*s is not expanded again, since it is inside its own expansion",
                          SPELT(note->subject));
    case NOTE_NOT_CALLED:
        return mem_format("%.*s is not expanded, since it takes arguments and no ( comes next",
                          SPELT(note->subject));
    case NOTE_PRAGMA:
        break;
    }
    return pragma_text(&note->subject);
}

void macro_free(struct macro_expansion *expansion)
{
    for (uint32_t i = 0; i < expansion->step_count; i++) {
        const struct macro_step *const step = &expansion->steps[i];
        for (size_t a = 0; a < step->argument_count; a++)
            free(step->arguments[a].expanded.items);
        free(step->arguments);
        free(step->call.items);
        free(step->replacement.items);
        free(step->notes.items);
    }
    free(expansion->result.items);
    free(expansion->steps);
    free(expansion->calls);
    free(expansion->names);
    free(expansion->notes.items);
    free(expansion->refusal);
    strvec_free(&expansion->spellings);
    map_free(&expansion->name_indices);
    *expansion = (struct macro_expansion){0};
}
