/* Counts a file's lines by how many of the targets that read it compile them. */
#ifndef REPORT_TALLY_H
#define REPORT_TALLY_H

#include "front/report/sheet.h"
#include "front/report/site.h"
#include "query/groups.h"

/* The groups that one unit is in. */
struct membership {
    size_t *groups;
    size_t count;
};

struct tally {
    struct membership *units; /* for each of the selection's */
    size_t unit_count;
    const struct groups *groups;
    struct buf *by_config; /* at each configuration's first group, its own counts as JSON */
};

/* Prepares to count for the groups of that many units. */
void tally_open(struct tally *tally, const struct groups *groups, size_t unit_count);
/* Returns a version's line in the overview: the groups that read it, and its counts. Files are to
 * come in the order of their numbers. */
json_t *tally_version(struct tally *tally, const struct sheet *sheet, size_t file, size_t version);
/* Writes each configuration's own counts, if there are several, and frees the tally. */
void tally_close(struct tally *tally, struct site *site);

#endif
