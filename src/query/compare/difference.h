/* The whole answer to "how do these differ?". It is found in steps, a module each:
 *
 *     sides, patch   which unit stands against which
 *     artifacts      whether their links, assembly and recipes differ
 *     hidden         whether a file outside git may hide a change
 *     compare        whether their tokens differ
 *     changes        the texts of the files, line against line
 *     hunks          those as a unified diff, without repeats
 *     impact         a row for each target, and what no hunk shows
 *     untested       the changed lines that nothing compiles
 *     verdict        which boards must be built
 */
#ifndef COMPARE_DIFFERENCE_H
#define COMPARE_DIFFERENCE_H

#include "query/compare/impact.h"
#include "query/compare/untested.h"

#include <jansson.h>

struct difference {
    struct comparison comparison; /* the caller sets what is asked, but for the matches */
    bool finds_untested;          /* likewise set by the caller */
    /* What is found: */
    const char *labels[2];
    bool is_complete;       /* no match is in doubt, and each pair was compared */
    struct strvec warnings; /* for the user */
    struct changes changes;
    struct hunks hunks;
    struct impact impact;
    struct stretches untested;
};

/* Compares the record, or a git revision if that is not NULL, with the tree now. The selection
 * should take failed units and ignore the build. Returns NULL, or a message to free. */
char *difference_of_patch(struct difference *difference, const struct selection *selection,
                          const char *revision);
/* The same for two sides, named as for sides_named. */
char *difference_of_sides(struct difference *difference, const struct selection *selection,
                          char *const names[2]);
/* Returns the names of the units of some pairs, sorted. */
struct strvec difference_unit_names(const struct difference *difference, const size_t *pairs,
                                    size_t count);
/* Returns the object that docs/json.md describes. */
json_t *difference_to_json(const struct difference *difference);

#endif
