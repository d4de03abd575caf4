/* What each macro is at the end of each unit. Give macros_add to a survey. */
#ifndef TABLE_MACROS_H
#define TABLE_MACROS_H

#include "lang/value/value.h"
#include "query/groups.h"
#include "query/runs.h"

/* One definition in one place, and the units that end with it. */
struct definition {
    const char *parameters, *body; /* as in struct macro; body is NULL for an #undef */
    struct origin origin;
    struct value value; /* what it comes to, if the table has values */
    struct unit_runs units;
};

struct macro_row {
    const char *name;
    struct definition *definitions;
    size_t count;
};

struct macro_table {
    const struct unit *const *units; /* the survey's */
    size_t unit_count;
    const struct strvec *globs; /* the names to keep; an empty list keeps all */
    bool *answered;             /* for each unit */
    bool has_values;            /* compute what each comes to, and compare by that */
    struct map rows;            /* from a name to a struct macro_row */
    struct macro_row **by_id;   /* the same by a macro's id; a row with no name is not kept */
    size_t id_count;
    struct map readers; /* from the name of one of the project's files to a struct unit_runs */
    uint32_t *first_with_source; /* for each unit, the first that has the same source */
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
    size_t unknown; /* the units that did not answer */
};

/* Makes an empty table. */
void macros_open(struct macro_table *table, const struct unit *const *units, size_t unit_count,
                 const struct strvec *globs);
/* Adds a unit to the table that context points to. */
void macros_add(const struct trace *trace, size_t unit, void *context);
/* Makes a selection's table, from its traces or from the last such answer. It has at least the
 * macros that fit the globs, which must outlast it; an empty list asks for all. False if some unit
 * did not answer. */
bool macros_survey(struct macro_table *table, const struct selection *selection,
                   const struct strvec *globs, bool with_values);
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
/* Tells whether two definitions, which may be NULL, have one value or, failing values, one text. */
bool macros_same_value(const struct definition *a, const struct definition *b);
/* Tells whether a definition, which may be NULL, leaves its macro defined. */
bool macros_is_defined(const struct definition *definition);
/* Returns a definition, which may be NULL, as "(undefined)", "(empty)", its value or its text, to
 * free. */
char *macros_value_text(const struct definition *definition);

#endif
