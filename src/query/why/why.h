/* Why a line is live or dead in one reading of a file, and what it becomes. Answers own their
 * memory, so they outlast the trace.
 *
 * They list the macros that an expansion went through, and tell which of them mattered. In
 *
 *     #if IS_ENABLED(CONFIG_USB)
 *
 * CONFIG_USB matters, and the macros that IS_ENABLED is built of are *helpers*. Like the lists,
 * this is found by expanding: a name matters if another value for it gives another result. */
#ifndef WHY_WHY_H
#define WHY_WHY_H

#include "lang/value/value.h"
#include "query/render/expanded.h"
#include "query/render/passage.h"
#include "query/why/leads.h"

struct use {
    char *name;
    char *parameters, *body; /* as in struct macro; body is NULL if it is undefined */
    struct origin origin;    /* its name is NULL if the macro never was defined */
    unsigned depth;          /* 0 if the tokens name it themselves */
    bool pasted;             /* its name is not written, but formed by ## */
    bool is_helper;
    char *value;        /* what it comes to, where the body does not show that; or NULL */
    struct leads leads; /* where an undefined one would come from, if that was asked */
};

struct uses {
    struct use *items; /* each name once, followed by those that it leads to */
    size_t count;
    unsigned long line; /* what __LINE__ was throughout, or 0 */
};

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
/* Removes the helpers from a list, and moves up what they led to. */
void uses_drop_helpers(struct uses *uses);
/* The same for all the lists of an answer. */
void why_drop_helpers(struct why_line *answer);
/* Frees an answer. */
void why_free_line(struct why_line *answer);
/* Frees what why_open made. */
void why_close(struct why *why);

#endif
