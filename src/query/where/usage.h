/* The lines that test or use a name, whether they spell it out or a macro leads to it. */
#ifndef WHERE_USAGE_H
#define WHERE_USAGE_H

#include "lang/syntax/mention.h"
#include "query/runs.h"
#include "record/selection.h"

struct usage {
    char *name;
    const char *file; /* as names_of gives it */
    uint32_t line;
    char *text; /* of that line */
    enum mention_role role;
    char *through; /* the macro on the line that leads to it; NULL if it is written there */
    bool is_pasted;
    struct unit_runs units; /* those that compile it */
};

/* They last until exit. */
struct usages {
    struct usage *items; /* by file, then by line */
    size_t count;
    bool is_complete; /* every unit answered */
};

/* Finds the uses of the names that fit some globs, in the project's files that the units read and,
 * if that is wanted, in the others. If it is not, only the selection's units are looked at. */
struct usages usage_find(const struct selection *selection, const struct strvec *globs,
                         bool wants_unread);

#endif
