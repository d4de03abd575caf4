/* Why a line is live or dead in one reading of a file, and what it becomes. Answers own their
 * memory, so they outlast the trace. */
#ifndef WHY_WHY_H
#define WHY_WHY_H

#include "query/render/expanded.h"
#include "query/render/passage.h"
#include "query/why/uses.h"

/* A condition that the compiler tested. */
struct why_condition {
    const char *file; /* its short path */
    uint32_t line;
    char *text; /* such as "#if DEBUG > 1" */
    bool held;
    char *values;     /* such as "0 > 1"; NULL if that tells nothing more, or is not known */
    struct uses uses; /* with the values that they had there; helpers are marked */
    uint32_t moment;
};

struct why_line {
    bool live;
    bool fires;                       /* it is a live #error */
    struct why_condition *conditions; /* outermost first, from those around the #include on */
    size_t condition_count;
    char *expansion; /* "" if it vanishes; NULL if it is dead, or the preprocessor leaves it */
    uint32_t first_line, last_line; /* the lines that the expansion stands for */
    struct uses uses;
    char *refusal; /* why the macros of the expansion cannot be listed, or NULL */
    /* An `if (...)` on the line whose outcome is fixed, as with IS_ENABLED. Its text is NULL if
     * there is none. */
    struct why_condition constant;
};

/* What is worked out once for an inclusion, to answer for any number of its lines. */
struct why {
    const struct trace *trace;
    const struct inclusion *inclusion;
    struct expansion expansion;
    struct passages passages;
};

/* Returns the test at an #if, #elif or #else, by its index, that the compiler reached. */
struct why_condition why_condition(const struct trace *trace, const struct inclusion *inclusion,
                                   uint32_t directive);
/* Frees a condition. */
void why_free_condition(struct why_condition *condition);
/* Returns whether a line is live, with the conditions that decided, and nothing of its text. */
struct why_line why_decided(const struct trace *trace, const struct inclusion *inclusion,
                            uint32_t line);
/* Prepares to answer for an inclusion. */
void why_open(struct why *why, const struct trace *trace, const struct inclusion *inclusion);
/* Fills in what a stretch of the expansion became, and the macros through which it came. */
void why_add_expansion(struct why_line *answer, const struct why *why,
                       const struct stretch *stretch, struct value_target *target);
/* Returns the `if (...)` on a live line, if its outcome is fixed; otherwise its text is NULL. */
struct why_condition why_constant(const struct why *why, uint32_t line,
                                  struct value_target *target);
/* Answers for a line. A conditional's own line counts as part of the branch that it opens. */
struct why_line why_line(const struct why *why, uint32_t line);
/* Adds, to each undefined macro that mattered, where it would come from. */
void why_add_leads(struct why_line *answer, const struct trace *trace, struct lead_finder *finder);
/* Removes the helpers from an answer. */
void why_drop_helpers(struct why_line *answer);
/* Frees an answer. */
void why_free_line(struct why_line *answer);
/* Frees what why_open made. */
void why_close(struct why *why);

#endif
