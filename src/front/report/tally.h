/* Counts a file's lines by how many of the targets that read it compile them. */
#ifndef REPORT_TALLY_H
#define REPORT_TALLY_H

#include "front/report/sheet.h"
#include "query/groups.h"

/* The groups that one unit is in. */
struct membership {
    size_t *groups;
    size_t count;
};

struct tally {
    struct membership *units; /* for each of the selection's */
    size_t unit_count, group_count;
};

/* Prepares to count for the groups of that many units. */
void tally_open(struct tally *tally, const struct groups *groups, size_t unit_count);
/* Returns a version's line in the overview: the groups that read it, and its counts. */
json_t *tally_version(const struct tally *tally, const struct sheet *sheet, size_t version);
/* Frees what tally_open made. */
void tally_close(struct tally *tally);

#endif
