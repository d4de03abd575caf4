/* Every file of the project that some units read, and the different ways in which they saw it.
 * Give variants_add to a survey; {0} is an empty table. */
#ifndef QUERY_VARIANTS_H
#define QUERY_VARIANTS_H

#include "lang/macro/partial.h"
#include "query/render/listing.h"
#include "query/trace/trace.h"

/* One way in which a file was seen. */
struct variant {
    const struct file *file;
    const struct source *source;
    bool *taken;             /* as in struct inclusion, over all of a unit's readings */
    struct listing expanded; /* empty unless the table expands */
    size_t *units;           /* the survey's indices, in order */
    size_t unit_count;
};

/* One reading of a file by a unit, and the place of its #include. */
struct turn {
    uint32_t unit, line;
    const struct file *from;
};

struct file_variants {
    struct variant *variants;
    size_t variant_count;
    struct turn *turns; /* in order, if the table keeps them */
    size_t turn_count;
};

struct variant_table {
    bool expands;     /* keep each expanded view, and tell variants apart by it too */
    bool keeps_turns; /* list every reading, and keep equal ones in the expanded view */
    const char *only; /* the short path of the one file to keep, or NULL */
    struct map files; /* from a short path to a struct file_variants */
    const struct macro_policy *policy; /* how far to expand; NULL for all the way */
};

enum view { VIEW_EXPANDED, VIEW_ACTIVE, VIEW_FULL };

/* One text of a file, and the units that have it. */
struct edition {
    struct listing listing;
    const struct variant *variant; /* the first that gave it */
    size_t *units;                 /* in order */
    size_t unit_count;
};

struct editions {
    struct edition *items; /* in the order of their first units */
    size_t count;
};

/* Adds a unit's files to the table that context points to. */
void variants_add(const struct trace *trace, size_t unit, void *context);
/* Returns a file's different expanded or active texts among the units that chosen marks; NULL
 * marks all. */
struct editions variants_editions(const struct file_variants *file, enum view view,
                                  const bool *chosen);
/* The same for the active view, but keeping each conditional on which those units differ, so that
 * one text serves all that read the same contents. */
struct editions variants_common_editions(const struct file_variants *file, const bool *chosen);
/* Adds a text, which it takes over, for some units: as a new edition, or to one that is equal. */
void variants_add_edition(struct editions *editions, struct edition edition);
/* Frees editions. */
void variants_free_editions(struct editions *editions);

#endif
