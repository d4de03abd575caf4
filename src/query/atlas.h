/* Every file of the project that some units read, and the different ways in which they saw it.
 * Give atlas_add to a survey; {0} is an empty atlas. */
#ifndef QUERY_ATLAS_H
#define QUERY_ATLAS_H

#include "view/listing.h"
#include "view/trace.h"

/* One way in which a file was seen. */
struct variant {
    const struct file *file;
    const struct source *source;
    bool *taken;             /* as in struct inclusion, over all of a unit's readings */
    struct listing expanded; /* empty unless the atlas expands */
    size_t *units;           /* the survey's indices, in order */
    size_t unit_count;
};

struct atlas_file {
    struct variant *variants;
    size_t variant_count;
};

struct atlas {
    bool expands;     /* keep each expanded view, and tell variants apart by it too */
    const char *only; /* the short path of the one file to keep, or NULL */
    struct map files; /* from a short path to a struct atlas_file */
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

/* Adds a unit's files to the atlas that context points to. */
void atlas_add(const struct trace *trace, size_t unit, void *context);
/* Returns the short paths, sorted. */
struct strvec atlas_names(const struct atlas *atlas);
/* Returns a file's different expanded or active texts among the units that chosen marks; NULL
 * marks all. */
struct editions atlas_editions(const struct atlas_file *file, enum view view, const bool *chosen);
/* The same for the active view, but keeping each conditional on which those units differ, so that
 * one text serves all that read the same contents. */
struct editions atlas_common_editions(const struct atlas_file *file, const bool *chosen);
/* Adds a text, which it takes over, for some units: as a new edition, or to one that is equal. */
void atlas_add_edition(struct editions *editions, struct edition edition);
/* Frees editions. */
void atlas_free_editions(struct editions *editions);

#endif
