/* What `gmpp expand` is asked, and what the compiler must be shown to answer it. */
#ifndef QUERY_QUESTION_H
#define QUERY_QUESTION_H

#include "base/strvec.h"
#include "query/trace/trace.h"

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

/* Returns what the question is about, in one reading of the file. */
enum line_kind question_kind(const struct inclusion *inclusion, const struct question *question);
/* Adds what a reading needs; false if its plain trace is enough. */
bool question_add_needs(const struct trace *trace, const struct inclusion *inclusion,
                        const struct question *question, struct question_needs *needs);
/* Returns the text to put in at needs->line, to free; NULL if the plain trace is enough. */
char *question_insertion(const struct question_needs *needs);

#endif
