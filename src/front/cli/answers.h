/* Units that give the same answer to a question share it, and it is printed once. */
#ifndef CLI_ANSWERS_H
#define CLI_ANSWERS_H

#include "base/json.h"
#include "base/map.h"
#include "query/groups.h"

struct answers {
    const struct selection *selection;
    struct groups groups;
    struct map texts;   /* the different answers, in the order given; the values are the caller's */
    const char **given; /* for each selected unit, a key of texts; NULL if it gave none */
};

/* Returns an empty set. */
struct answers answers_open(const struct selection *selection);
/* Notes the answer of a unit, by its index in the selection, and returns its entry in texts. */
struct map_entry *answers_add(struct answers *answers, size_t unit, const char *text);
/* Returns the targets that gave an answer, as "app" or, if its units differ, "app, in a.c (a.o)".
 */
struct strvec answers_headings(const struct answers *answers, const struct map_entry *answer);
/* Returns a group as an object with the keys config and target. */
json_t *answers_group_json(const struct group *group);
/* The same, with the key units for those of its units that are marked. */
json_t *answers_marked_json(const struct selection *selection, const struct group *group,
                            const bool *marked);
/* Returns an array of those, for the groups that have a marked unit. */
json_t *answers_targets_json(const struct selection *selection, const struct groups *groups,
                             const bool *marked);
/* The same for the units that gave an answer. */
json_t *answers_json(const struct answers *answers, const struct map_entry *answer);

#endif
