/* What would make a dead line live in one unit. The search only guesses; an answer is given once
 * the unit's compiler has been run with it, has reached the line and has not failed. */
#ifndef HOW_HOW_H
#define HOW_HOW_H

#include "query/trace/trace.h"
#include "record/selection.h"

enum { HOW_MOST_WAYS = 3 };

struct how_question {
    const struct unit *unit;
    const char *file; /* its short path */
    uint32_t line;
    const char *system_file;           /* as in struct survey */
    const struct selection *selection; /* which has the unit */
    const struct strvec *held;         /* globs for the macros that must end as they do now */
};

struct how_edit {
    char *file; /* its short path */
    uint32_t line;
    char *before, *after; /* directives */
    bool is_generated;    /* the build writes the file */
};

/* One answer. */
struct how_way {
    struct strvec flags;
    struct how_edit *edits;
    size_t edit_count;
    struct strvec missing; /* headers that it then needs; empty ones stood in for them */
    struct strvec notes;   /* sentences on what else to know of the changes */
};

struct how {
    enum how_outcome {
        HOW_FOUND,
        HOW_CONTRADICTION, /* the reasons are conditions that cannot all be met */
        HOW_ERROR,         /* the reason is an #error that is live whenever the line is */
        HOW_LANGUAGE,      /* the reason is a test of __cplusplus */
        HOW_NOT_FOUND      /* the reasons are what stood in the way, as far as that is known */
    } outcome;
    struct how_way ways[HOW_MOST_WAYS]; /* the cheapest first; none changes all that another does */
    size_t way_count;
    struct strvec reasons;
};

/* Searches. False, with a warning, if the unit has no trace. */
bool how_find(const struct how_question *question, struct how *how);

#endif
