/* A file's text, and where its directives are. Which branches are live is not known here. */
#ifndef SYNTAX_SOURCE_H
#define SYNTAX_SOURCE_H

#include "base/buf.h"
#include "lang/syntax/lex.h"

#define SOURCE_NONE UINT32_MAX
enum { SOURCE_MOST_BYTES = 1 << 30 };

/* A #pragma that is passed on, or an assembler's # comment, counts as text and has no kind. */
enum directive_kind {
    DIRECTIVE_IF, /* the first three open a branch */
    DIRECTIVE_ELIF,
    DIRECTIVE_ELSE,
    DIRECTIVE_ENDIF,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_DEFINE,
    DIRECTIVE_LINE,
    DIRECTIVE_PUSH_MACRO,
    DIRECTIVE_POP_MACRO,
    DIRECTIVE_OTHER
};

struct directive {
    enum directive_kind kind;
    uint32_t start, end;            /* its bytes: whole lines, with any comment before the # */
    uint32_t operands;              /* the offset of what follows its name */
    uint32_t first_line, next_line; /* the lines of start and of end */
    uint32_t line;                  /* the line of the # */
    /* Indices of directives, or SOURCE_NONE: */
    uint32_t parent; /* the branch that holds it */
    uint32_t group;  /* a conditional's #if */
    uint32_t next;   /* what ends the branch that it opens */
};

struct source {
    struct buf text;
    struct dialect dialect;
    const char *charset; /* the set from which text was converted to UTF-8, or NULL */
    uint32_t line_count;
    struct directive *directives;
    uint32_t directive_count;
    bool guarded;        /* its first and last directives are an include guard */
    bool uses_counter;   /* __COUNTER__ occurs outside its conditions */
    bool embeds;         /* it has an #embed */
    uint32_t unbalanced; /* the line of a conditional that has no partner, or 0 */
};

struct source_place {
    uint32_t offset, line;
};

/* Scans text, which it takes over and which must be within SOURCE_MOST_BYTES. */
struct source *source_scan(struct buf *text, struct dialect dialect);
/* Frees a source. */
void source_free(struct source *source);
/* Returns a lexer over the bytes from start to end, the first of which is on that line. */
struct lexer source_lexer(const struct source *source, uint32_t start, uint32_t end, uint32_t line);
/* Returns a lexer over what follows a directive's name. */
struct lexer source_operands(const struct source *source, const struct directive *directive);
/* Returns a directive on one line, with single spaces and no comments, to free. */
char *source_directive_text(const struct source *source, const struct directive *directive);
/* Returns the innermost branch that holds a line or is opened by it, or SOURCE_NONE. */
uint32_t source_branch_at(const struct source *source, uint32_t line);
/* Returns the start of the logical line that holds a line or, with after, of the next one. Past the
 * last, it is the end of the text. */
struct source_place source_logical_line(const struct source *source, uint32_t line, bool after);
/* Returns the text of a line, without its ending, to free. */
char *source_line_text(const struct source *source, uint32_t line);
/* The same for a token's line, which takes no search if the token points into the source. */
char *source_token_line(const struct source *source, const struct token *token);

/* What the versions of a file have at the line that a user asks about. {0} has seen none. */
struct asked_line {
    char *text;          /* from the first version that has the line; NULL if none has */
    uint32_t most_lines; /* in any version */
};

/* Takes one more version into account. */
void source_note_line(const struct source *source, uint32_t line, struct asked_line *asked);

#endif
