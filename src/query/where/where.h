/* The definitions of a name: those that each target compiles, and those that none does. */
#ifndef WHERE_WHERE_H
#define WHERE_WHERE_H

#include "lang/syntax/declared.h"
#include "query/groups.h"
#include "query/runs.h"
#include "query/trace/trace.h"

/* One definition in one place. Its strings last until exit. */
struct site {
    enum declared_kind kind;
    struct origin origin;          /* without its file */
    const char *parameters, *body; /* a macro's */
    struct origin until;           /* where a macro is undefined or defined anew, or {0} */
    bool is_weak, is_local, is_inline;
    bool is_mangled; /* a function of C++, which the linker knows by another name */
    struct unit_runs units;
};

/* A definition, with one value. */
struct meaning {
    struct site site;
    bool *units; /* for each selected unit, whether it has this; NULL if no target compiles it */
    char *value; /* what a macro comes to, or NULL */
    bool is_set_by_build;  /* it is a flag, or in a file that the build wrote */
    const char *condition; /* if no unit compiles it, the dead branch; NULL if the file is unread */
    const char *path;      /* if no unit has it, as in plain assembly, its file's absolute path */
};

struct where_name {
    const char *name;
    struct meaning *meanings; /* those that are compiled come first */
    size_t count;
};

/* It lasts until exit. */
struct where {
    struct where_name *names; /* sorted */
    size_t count;
    bool is_complete; /* every unit answered */
};

enum where_fate {
    FATE_ABSENT,
    FATE_IN_FORCE,
    FATE_IN_DOUBT, /* it is weak, and the linker may or may not take another from a library */
    FATE_OVERRIDDEN
};

/* Finds the definitions of the names that fit a glob. */
struct where where_find(const struct selection *selection, const char *glob);
/* Returns the message for a glob that nothing fits, with the nearest names, to free. */
char *where_unknown(const struct selection *selection, const char *glob);
/* Returns a selection's groups, less the libraries, which would only repeat what their images have.
 */
struct groups where_groups(const struct selection *selection);
/* Returns what becomes of one of a name's meanings in a group's target. */
enum where_fate where_fate(const struct selection *selection, const struct where_name *name,
                           const struct meaning *meaning, const struct group *group);

#endif
