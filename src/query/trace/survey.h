/* Asks each unit's own compiler, once, about all of the unit's files. Every view and query starts
 * here. The compilers run side by side, and their traces are handed over in this process. */
#ifndef TRACE_SURVEY_H
#define TRACE_SURVEY_H

#include "inject/watch/watch.h"
#include "query/trace/trace.h"

struct survey {
    const struct unit *const *units;
    size_t unit_count;
    const char *system_file; /* the path of a system header to trace as well, or NULL */
    /* Called in order, with each unit's index. The trace is freed afterwards. */
    void (*visit)(const struct trace *trace, size_t unit, void *context);
    void *context;
};

/* Other contents for a file, whether or not it exists. */
struct substitute {
    const char *path; /* as in struct file */
    const struct buf *contents;
};

/* Text to put in before the logical line that holds a line. It may have directives. What the
 * compiler makes of it is each inclusion's `inserted`, and __LINE__ in it is that line. */
struct insertion {
    const char *path; /* as in struct file; NULL for the unit's source */
    uint32_t line;    /* past the file's last line, such as UINT32_MAX: at its end */
    const char *text; /* NULL if there is none */
};

/* How a survey departs from the usual. {0} is the usual. */
struct premise {
    const bool *as_recorded;    /* for each unit; NULL: as its configuration was selected */
    const struct strvec *words; /* options to end each command with, such as -DX; or NULL */
    const struct substitute *substitutes;
    size_t substitute_count;
    struct insertion insertion;
    unsigned needs;    /* the TRACE_ parts that will be looked at; 0 stands for TRACE_USUAL */
    bool takes_failed; /* a unit that fails to preprocess is visited, with no warning */
    bool is_quiet;     /* nothing is warned of */
    bool hands_over;   /* a visit copies the struct trace, and frees that when it likes */
};

/* Traces the units, for the tree as it is now unless they were selected as recorded. One that has
 * no trace, or fails to preprocess, is warned of and not visited, and the result is then false. */
bool survey_run(const struct survey *survey);
/* The same on a premise. A visit may start another survey. */
bool survey_ask(const struct survey *survey, const struct premise *premise);
/* The same for one unit, whose trace is the caller's to free if the result is true. */
bool survey_one(const struct unit *unit, const char *system_file, const struct premise *premise,
                struct trace *trace);
/* Returns the dialect of a unit's trace, or plain C's if its compiler cannot be asked. */
struct dialect dialect_of(const struct unit *unit);
/* Tells whether a unit would be traced with other inputs or options than the record's. */
bool survey_is_altered(const struct unit *unit);

/* Runs a unit's own command, ended with the selection's what-if. epoch is for __DATE__ and
 * __TIME__, or 0 for now. Returns NULL or, if it cannot be started, a message to free. */
char *survey_rerun(const struct unit *unit, int64_t epoch, struct rerun *rerun);

#endif
