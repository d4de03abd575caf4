/* Every definition that some unit compiles, of a macro or of a name in C, and the units that do. */
#ifndef WHERE_INDEX_H
#define WHERE_INDEX_H

#include "lang/syntax/declared.h"
#include "query/runs.h"
#include "query/trace/trace.h"
#include "record/selection.h"

/* One definition in one place. Its strings last until exit. */
struct site {
    enum declared_kind kind;
    struct origin origin;          /* without its file */
    const char *parameters, *body; /* a macro's */
    struct origin until;           /* where a macro is undefined or defined anew, or {0} */
    bool is_weak, is_local;
    struct unit_runs units;
};

struct sites {
    struct site *items;
    size_t count;
    size_t recent; /* where the search for one starts */
};

struct index {
    struct map names; /* to a struct sites */
    struct map files; /* from the name of each file that a unit reads; set if it is generated */
    bool is_complete; /* every unit answered */
};

/* Returns a selection's index. It has every macro, and at least the other names that fit a glob. */
struct index index_of(const struct selection *selection, const char *glob);

#endif
