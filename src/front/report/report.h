/* Writes the site that `gmpp report` makes. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/json.h"
#include "record/selection.h"

struct report {
    /* What is asked: */
    const struct selection *selection;
    struct strvec narrowing; /* the options that chose a part of the results, as they were typed */
    json_t *patch; /* what difference_to_json gives for a patch, or NULL; it is released */
    /* What came of it: */
    size_t files, targets;
    size_t stale_files; /* of those files, the ones read by a unit that could not answer */
    bool complete;      /* every unit answered, and every configuration's run was complete */
};

/* Writes the site into a folder, in place of any earlier one. Returns NULL or, leaving that one
 * whole, a message to free: it cannot write, or one of the user's files is in the way. */
char *report_write(struct report *report, const char *folder);

#endif
