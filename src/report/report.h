/* Writes the site that `gmpp report` makes. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "store/selection.h"

struct report_result {
    size_t files, targets;
    size_t stale_files; /* of those files, the ones read by a unit that could not answer */
    bool complete;      /* every unit answered, and every configuration's run was complete */
};

/* Writes the site for a selection into a folder, in place of any earlier one. Fatal, with that one
 * left whole, if it cannot write or one of the user's files is in the way. */
struct report_result report_write(const struct selection *selection, const char *folder);

#endif
