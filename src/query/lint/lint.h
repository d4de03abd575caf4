/* The switches that cannot work as they are written. People switch off a linter that is often
 * wrong, so wherever there is an innocent reading, nothing is found. */
#ifndef LINT_LINT_H
#define LINT_LINT_H

#include "record/selection.h"

enum lint_kind { LINT_MISSPELT, LINT_EARLY, LINT_ZERO, LINT_UNUSED_FLAG, LINT_KINDS };

struct lint_finding {
    enum lint_kind kind;
    const char *path, *file; /* absolute, and as names_of gives it */
    uint32_t line;
    const char *text; /* of that line */
    const char *name;
    const char *likely; /* the name that was probably meant, or NULL */
    const char *message;
};

/* They last until exit. */
struct lint_findings {
    struct lint_finding *items; /* by file, then by line */
    size_t count;
    bool is_complete; /* every unit answered */
};

/* Returns the findings for the files that the selected units read. The whole project is searched
 * for what could set a switch, so the selection must not be as recorded. */
struct lint_findings lint_find(const struct selection *selection);
/* Drops those that the files had at a git revision too. Returns NULL, or a message to free. */
char *lint_keep_new(struct lint_findings *findings, const struct selection *selection,
                    const char *revision);

#endif
