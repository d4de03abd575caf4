/* The two things that are compared, and which unit of one stands against which of the other. */
#ifndef COMPARE_SIDES_H
#define COMPARE_SIDES_H

#include "record/selection.h"

/* Some units of one configuration. */
struct side {
    const struct config *config;
    const struct unit **units; /* in the configuration's order */
    size_t unit_count;
    struct strvec targets; /* those that it was narrowed to; empty if it is whole */
    bool as_recorded;      /* otherwise, as the units are in the tree now */
};

/* A difference that is in no unit. */
struct image_change {
    const char *text;
    const struct strvec *targets;
};

/* Two sides. A patch has a match for each configuration: before, and after. */
struct match {
    struct side sides[2];
    size_t first_pair, pair_count; /* set by sides_pair */
    /* Of a patch: */
    const struct base *base;  /* NULL if before is the record */
    const char *novelty;      /* why the board is new, or NULL */
    const char *doubt;        /* why it may differ though nothing is seen to, or NULL */
    bool lacks[2];            /* that side could not be built, so the other stands for it */
    const struct match *twin; /* if a comparison stops early, one that differs as this does */
    struct image_change *image_changes;
    size_t image_change_count;
};

struct unit_pair {
    const struct unit *units[2]; /* one may be NULL */
    const struct match *match;
    /* What a comparison finds: */
    enum pair_verdict {
        PAIR_UNTOUCHED, /* not traced: the inputs are the same, or neither reads the one file */
        PAIR_SAME,      /* in their tokens */
        PAIR_DIFFERENT,
        PAIR_LONE,
        PAIR_FAILED, /* one does not preprocess */
        PAIR_UNKNOWN /* one has no trace */
    } verdict;
    char *flags;     /* from flags_difference; NULL too if only one file counts */
    char *failure;   /* the compiler's message, of the second side if both fail */
    size_t slots[2]; /* each unit's index in the comparison's table of variants */
};

struct unit_pairs {
    struct unit_pair *items;
    size_t count;
};

/* Returns those of a configuration's units that are in one of the targets, or all if none. */
struct side sides_of_config(const struct config *config, const struct strvec *targets,
                            bool as_recorded);
/* Makes a side that of another record, and of the same targets. */
void sides_replace(struct side *side, const struct config *config, bool as_recorded);
/* Appends the targets that a unit is in or, as a script, helps to make. */
void sides_targets(const struct unit *unit, struct strvec *targets);
/* Tells whether one of some targets is wanted. An empty list wants anything. */
bool sides_share_target(const struct strvec *own, const struct strvec *wanted);
/* Reads two names, each a target, a configuration or CONFIG:TARGET. Two configurations are taken as
 * recorded. Returns NULL, or a message with the choices or the near matches, to free. */
char *sides_named(struct match *match, const struct selection *selection, char *const names[2]);
/* For sides that are taken as recorded, returns the name of a file that has changed since, which
 * lasts until exit; or NULL. */
const char *sides_moved_on(const struct match *match);
/* Appends a match's pairs: units with the same source and object, then those with the same source,
 * and the rest alone. */
void sides_pair(struct match *match, struct unit_pairs *pairs);

#endif
