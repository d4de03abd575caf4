/* What each macro is at the end of each unit. Give macros_add to a survey. */
#ifndef QUERY_MACROS_H
#define QUERY_MACROS_H

#include "query/groups.h"
#include "trace/trace.h"

/* The units from first to last, both included, as the survey's indices. */
struct unit_run {
    uint32_t first, last;
};

/* One definition in one place, and the units that end with it. */
struct definition {
    char *parameters, *body; /* as in struct macro; body is NULL for an #undef */
    struct origin origin;
    struct unit_run *runs;
    size_t run_count;
};

struct macro_row {
    struct definition *definitions;
    size_t count;
};

struct macro_table {
    const struct unit *const *units; /* the survey's */
    size_t unit_count;
    const struct strvec *globs; /* the names to keep; an empty list keeps all */
    bool *answered;             /* for each unit */
    struct map rows;            /* from a name to a struct macro_row */
};

/* The units of a group in which a macro has one value. */
struct macro_value {
    const struct definition *definition; /* the first unit's; NULL if nothing ever defined it */
    size_t *units;
    size_t unit_count;
};

struct macro_cell {
    struct macro_value *values; /* the commonest first; none if no unit answered */
    size_t count;
};

/* Makes an empty table. */
void macros_open(struct macro_table *table, const struct unit *const *units, size_t unit_count,
                 const struct strvec *globs);
/* Adds a unit to the table that context points to. */
void macros_add(const struct trace *trace, size_t unit, void *context);
/* Tells whether a name fits one of the globs. */
bool macros_match(const struct strvec *globs, const char *name);
/* Returns the names that some unit defines or undefines, sorted. */
struct strvec macros_names(const struct macro_table *table);
/* Returns each unit's definition of a name, or NULL where it has none, to free. */
const struct definition **macros_by_unit(const struct macro_table *table, const char *name);
/* Returns the values among a group's units, given what macros_by_unit returned. */
struct macro_cell macros_cell(const struct macro_table *table, const struct definition **by_unit,
                              const struct group *group);
/* Frees a cell. */
void macros_free_cell(struct macro_cell *cell);
/* Tells whether a macro differs between the groups, or between units, by more than which units
 * happen to include the file that defines it. */
bool macros_differs(const struct macro_table *table, const char *name, const struct groups *groups);
/* Tells whether a definition, which may be NULL, leaves its macro defined. */
bool macros_is_defined(const struct definition *definition);
/* Returns a definition, which may be NULL, as "(undefined)", "(empty)" or its text, to free. */
char *macros_value_text(const struct definition *definition);

#endif
