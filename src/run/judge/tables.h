/* The files and lookups of many units, each held once. {0} is an empty one. */
#ifndef JUDGE_TABLES_H
#define JUDGE_TABLES_H

#include "base/resolver.h"
#include "record/config.h"

struct tables {
    struct file *files;
    size_t file_count;
    struct lookup *lookups; /* their places are still the names as spelt, made absolute */
    size_t lookup_count;
    struct map spellings, versions;
    struct resolver resolver;
};

/* Enters a unit's lookups, and gives it its reads and spans as indices into the tables. */
void tables_add(struct tables *tables, const struct lookups *lookups, struct unit *unit);
/* Gives config the files and lookups of its units, which were entered in the tables. They are
 * numbered in the units' order, so that equal runs give equal records. */
void tables_hand_over(const struct tables *tables, struct config *config);

#endif
