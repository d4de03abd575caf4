/* The selected units by configuration and target, and the names that users give to them. */
#ifndef QUERY_GROUPS_H
#define QUERY_GROUPS_H

#include "record/selection.h"

/* Stands for the target of units that ended up in none. */
#define GROUPS_NO_TARGET "no-target"

/* One target in one configuration. */
struct group {
    const struct config *config;
    const char *target; /* NULL for the units that are in none */
    char *label;        /* TARGET or, if several configurations are selected, CONFIG:TARGET */
    size_t *units;      /* indices into the selection's units, in order */
    size_t unit_count;
    bool has_source; /* and not only scripts, which nobody expects to read a given file */
};

struct groups {
    struct group *items; /* by configuration, then by target */
    size_t count;
};

/* Returns the groups of a selection. A unit may be in several. An image's other forms, such as
 * its .bin and .hex, have none of their own. */
struct groups groups_of(const struct selection *selection);
/* Tells whether a group has one of the selection's units that are marked. */
bool groups_has_marked(const struct group *group, const bool *marked);
/* Returns the artifact by which a file goes into a group's target with no preprocessor, or NULL. */
const struct artifact *groups_artifact_with(const struct group *group, const char *path);
/* Returns a target, or NULL for none, as TARGET or as CONFIG:TARGET, to free. */
char *groups_label(const struct config *config, const char *target, bool names_config);
/* Returns a unit as "SOURCE (OBJECT)", to free. */
char *groups_unit_name(const struct unit *unit);
/* Keeps only the units whose object, or else source, has a path that ends in name. Returns NULL or,
 * if there is none, a message with the near matches, to free. */
char *groups_keep_unit(struct selection *selection, const char *name);
/* Keeps only the compiled units, or only the scripts. */
void groups_keep_kind(struct selection *selection, enum unit_kind kind);
/* Returns the first few names, and how many more there are, to free. */
char *groups_brief_list(const struct strvec *names);
/* Returns the selected targets' names, sorted, to free. An image's copies are among them, but a
 * section that was dumped from an object is not, nor is kbuild's built-in.a. */
struct strvec groups_target_names(const struct selection *selection);

#endif
