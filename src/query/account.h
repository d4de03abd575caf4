/* An *account* tells what becomes of one line, or of some text put there, in one reading of a file.
 */
#ifndef QUERY_ACCOUNT_H
#define QUERY_ACCOUNT_H

#include "lang/macro/expansion.h"
#include "lang/value/value.h"
#include "query/subject.h"
#include "query/trace/trace.h"

/* What `gmpp expand` is asked. */
struct question {
    uint32_t line;
    const char *text; /* to expand in the place of the line's own; or NULL */
    bool is_at_end;   /* the line is the one after the file's last, and there is a text */
};

/* A trace has no tokens for text that is not in the file, nor for a condition. This is what must be
 * put in to get them. {0} is nothing. */
struct question_needs {
    uint32_t line;          /* where the text is to be put in */
    char *text;             /* whose tokens are wanted, or NULL */
    bool is_unfit;          /* some unit's compiler must not be given that text */
    struct strvec computed; /* calls such as __has_include(<x.h>), whose values are wanted */
};

enum line_kind {
    LINE_CODE,
    LINE_CONDITION,
    LINE_DEAD,
    LINE_UNTESTED,  /* an #elif after a branch that was taken */
    LINE_DIRECTIVE, /* one that tests nothing */
    LINE_ABSENT
};

/* It points into the trace. The fields after last_line are for code and conditions. */
struct account {
    enum line_kind kind;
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

struct expand_request {
    const struct subject *subject;
    struct question question;
    /* Called for each unit, by its index in the subject, with an account for each time that it read
     * the file. They are freed afterwards. */
    void (*visit)(struct account *accounts, size_t count, size_t unit, void *context);
    void *context;
};

/* Returns what the question is about, in one reading of the file. */
enum line_kind question_kind(const struct inclusion *inclusion, const struct question *question);
/* Returns the account for a reading, in a trace that was made with the needs' insertion. */
struct account account_of(struct value_target *target, const struct inclusion *inclusion,
                          const struct question *question, const struct question_needs *needs);
/* Returns the summary of one of its steps. */
struct step_summary account_summarize(struct account *account, const struct macro_step *step);
/* Frees an account. */
void account_free(struct account *account);
/* Gives the accounts; false if some unit could not answer. On units that have been traced, a line
 * of code takes no run of the compiler, and a condition or some text takes at most one for each. */
bool expand_run(const struct expand_request *request);

#endif
