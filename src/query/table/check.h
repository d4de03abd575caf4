/* Promises about the macros that each unit ends with. */
#ifndef TABLE_CHECK_H
#define TABLE_CHECK_H

#include "query/table/macros.h"

enum promise_kind { PROMISE_EXACTLY_ONE, PROMISE_DEFINED, PROMISE_UNDEFINED, PROMISE_SAME };

struct promise {
    enum promise_kind kind;
    const char *text; /* as the user gave it */
    struct strvec globs;
    const char *value; /* what --defined asks for, or NULL */
};

/* One way in which a promise is broken, and the units that break it so. */
struct breach {
    const struct group *group; /* the target, for PROMISE_SAME; otherwise NULL */
    char *what;                /* such as "DEBUG is 1 (command line)" */
    size_t *units;
    size_t unit_count;
};

struct breaches {
    struct breach *items;
    size_t count;
    bool vacuous; /* no unit has a macro of those names */
};

enum check_verdict { CHECK_OK, CHECK_FAILED, CHECK_UNKNOWN };

struct check_result {
    enum check_verdict verdict;
    struct breaches breaches; /* their units index the selection's */
};

/* Reads a promise from its option's value; false if that is not well formed. */
bool check_parse(struct promise *promise, enum promise_kind kind, const char *text);
/* Returns how a promise is broken, given a table that keeps the names in its globs. */
struct breaches check_promise(const struct promise *promise, const struct macro_table *table,
                              const struct groups *groups);
/* Returns a result for each promise, to free. None is ok unless every unit of the build answered,
 * and all are unknown once the build's commands may have changed. */
struct check_result *check_all(const struct selection *selection, const struct groups *groups,
                               const struct promise *promises, size_t count);

#endif
