/* What came of expanding some tokens: the result, and how it was reached. It points into those
 * tokens' text and into the trace, so it must not outlast either. */
#ifndef MACRO_EXPANSION_H
#define MACRO_EXPANSION_H

#include "base/map.h"
#include "base/strvec.h"
#include "lang/macro/tokens.h"
#include "lang/macro/trace.h"

enum {
    MACRO_MOST_TOKENS = 4000000, /* in all the steps of one expansion together */
    MACRO_BYTES_A_TOKEN = 4,     /* a token that # or ## makes counts as one for each so many */
    MACRO_MOST_NESTING = 1000    /* of calls in the arguments of calls */
};

/* Something that happened in a step and is worth saying in words. */
struct macro_note {
    enum macro_note_kind {
        NOTE_PASTED,         /* ## joined subject and other, and gave made */
        NOTE_STRINGIFIED,    /* # turned the parameter subject into made */
        NOTE_COMMA_DROPPED,  /* by GNU's rule, since the parameter subject got no argument */
        NOTE_OPTION_KEPT,    /* by __VA_OPT__ */
        NOTE_OPTION_DROPPED, /* by __VA_OPT__ */
        NOTE_BLOCKED,        /* subject was met inside its own expansion */
        NOTE_NOT_CALLED,     /* subject takes arguments, but no ( follows */
        NOTE_PRAGMA          /* subject is the string of a _Pragma */
    } kind;
    struct token subject, other, made;
};

struct macro_notes {
    struct macro_note *items;
    size_t count;
};

struct macro_argument {
    struct token parameter;
    struct macro_tokens written;  /* a part of the step's call */
    struct macro_tokens expanded; /* empty if the body has no use for it */
    bool omitted;                 /* it is for the ..., and not even its comma was written */
    struct macro_space trailing;  /* at the end of expanded */
};

/* One replacement. */
struct macro_step {
    enum macro_step_kind {
        STEP_MACRO,
        STEP_COMPUTED, /* __LINE__, __has_include(...) and the like */
        STEP_DEFINED   /* the operator, in a condition */
    } kind;
    const struct macro *macro; /* for STEP_DEFINED, the one tested, or NULL */
    uint32_t parent;           /* the step in whose replacement or argument it was found */
    uint32_t argument;         /* the index of that argument, or MACRO_NONE */
    uint32_t depth;            /* 0 if it has no parent */
    struct macro_tokens call;  /* the name, and any arguments in their parentheses */
    struct macro_argument *arguments;
    size_t argument_count;
    struct macro_tokens replacement; /* before it is scanned for more macros */
    struct macro_notes notes;
    /* The step as an edit of the whole text. After `order` other edits, the replacement takes the
     * place of `removed` tokens, from the one with the index `at`. */
    uint32_t order, at, removed;
};

/* A name that was looked up. */
struct macro_name {
    const char *name;
    const struct macro *macro; /* NULL if it never was defined; with no body if it is no longer */
    uint32_t step;             /* the step in which it was first met, or MACRO_NONE */
    uint32_t made_by;          /* the step whose body held it then, or MACRO_NONE */
    bool pasted;               /* ## formed it */
    bool tested;               /* `defined` asked about it */
    bool expanded;
};

/* A step that has no parent, with all that followed from it. */
struct macro_call {
    uint32_t step;
    size_t first, end;               /* the tokens given that it used up */
    size_t result_first, result_end; /* the tokens of the result that it gave */
};

struct macro_expansion {
    struct macro_tokens result;
    struct macro_step *steps; /* each is followed by those below it */
    uint32_t step_count;
    struct macro_call *calls;
    size_t call_count;
    struct macro_name *names; /* each once, in the order met */
    size_t name_count;
    struct macro_notes notes; /* those that belong to no step */
    size_t used;              /* how many of the tokens given were read */
    size_t unknown;           /* how many computed macros stay as written, for want of a value */
    char *refusal;            /* why it stopped short, or NULL; the rest is then incomplete */
    bool is_too_big;          /* the refusal is for one of the limits */
    /* Private: */
    size_t cost;
    struct strvec spellings;
    struct map name_indices;
};

/* Stops an expansion, unless it has been stopped; the reason is taken over. */
void macro_refuse(struct macro_expansion *expansion, char *reason);
/* Stops an expansion that is nested too deeply. */
void macro_refuse_depth(struct macro_expansion *expansion);
/* Counts memory for that many tokens against the limit; false if the expansion has stopped. */
bool macro_spend(struct macro_expansion *expansion, size_t tokens);
/* Returns the first token of text, which the expansion takes over. */
struct token macro_spell(struct macro_expansion *expansion, char *text, struct dialect dialect);
/* Adds a note to a step, or to the whole for MACRO_NONE. */
void macro_note(struct macro_expansion *expansion, uint32_t step, struct macro_note note);
/* Returns a note as a sentence, to free. */
char *macro_note_text(const struct macro_note *note);
/* Frees an expansion. */
void macro_free(struct macro_expansion *expansion);

#endif
