/* Remarks about places in files, in the forms that editors and code review services read. */
#ifndef CLI_DIAGNOSTICS_H
#define CLI_DIAGNOSTICS_H

#include "record/config.h"

/* A kind of remark. */
struct diagnostic_rule {
    const char *name; /* such as "dead-lines" */
    const char *summary;
    const char *level; /* SARIF's: "note" or "warning" */
};

/* The rule for each enum lint_kind. */
extern const struct diagnostic_rule diagnostics_of_lint[];

struct diagnostic {
    const struct diagnostic_rule *rule;
    const char *path; /* absolute */
    uint32_t first, last;
    const char *message;
    const char *identity; /* tells it from others in its file, and stays the same as lines move */
};

struct diagnostics {
    struct diagnostic *items; /* by file, then by line */
    size_t count;
    bool is_complete; /* none can be missing */
};

/* Prints a SARIF 2.1.0 log of one run, with files named from the top of config's checkout; or else
 * FILE:LINE: MESSAGE for each, with FILE from the current folder. */
void diagnostics_print(const struct diagnostics *diagnostics, bool as_sarif,
                       const struct config *config);
/* Returns a path as a URI, which is relative if the path is, to free. */
char *diagnostics_uri(const char *path);

#endif
