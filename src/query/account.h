/* An *account* tells what becomes of one line, or of some text put there, in one reading of a file.
 */
#ifndef QUERY_ACCOUNT_H
#define QUERY_ACCOUNT_H

#include "macro/expansion.h"
#include "value/value.h"

/* What is asked about. */
struct question {
    uint32_t line;
    const char *text; /* to expand in the place of the line's own; or NULL */
};

/* What the compiler must be shown before an account can be given. A trace has no tokens for text
 * that is not in the file, nor for a condition. {0} is nothing. */
struct account_needs {
    uint32_t line;          /* where the text is to be put in */
    char *text;             /* whose tokens are wanted, or NULL */
    bool is_unfit;          /* some unit's compiler must not be given that text */
    struct strvec computed; /* calls such as __has_include(<x.h>), whose values are wanted */
};

enum account_kind {
    ACCOUNT_CODE,
    ACCOUNT_CONDITION,
    ACCOUNT_DEAD,
    ACCOUNT_UNTESTED,  /* an #elif after a branch that was taken */
    ACCOUNT_DIRECTIVE, /* one that tests nothing */
    ACCOUNT_NO_LINE
};

/* It points into the trace. The fields after last_line are for code and conditions. */
struct account {
    enum account_kind kind;
    struct value_target *target;
    const struct inclusion *inclusion;
    uint32_t moment;
    uint32_t first_line, last_line;
    struct token *tokens; /* what is expanded, ending with a TOKEN_END */
    size_t token_count;
    struct macro_expansion expansion; /* refused if there are no steps to show */
    char *result;                     /* the compiler's, or NULL */
    char *value;                      /* what that comes to, or NULL */
    bool held;                        /* the condition's outcome */
    size_t spent;                     /* on the values of steps */
};

/* Its texts are to free. */
struct step_summary {
    char *body;  /* the replacement, with the arguments as written wherever that means the same */
    char *value; /* what the call comes to in the end; NULL if that is no constant */
};

/* Adds what a reading needs; false if its plain trace is enough. */
bool account_add_needs(const struct trace *trace, const struct inclusion *inclusion,
                       const struct question *question, struct account_needs *needs);
/* Returns the text to put in at needs->line, to free; NULL if the plain trace is enough. */
char *account_insertion(const struct account_needs *needs);
/* Returns the account for a reading, in a trace that was made with that insertion. */
struct account account_of(struct value_target *target, const struct inclusion *inclusion,
                          const struct question *question, const struct account_needs *needs);
/* Returns the summary of one of its steps. */
struct step_summary account_summarize(struct account *account, const struct macro_step *step);
/* Frees an account. */
void account_free(struct account *account);

#endif
