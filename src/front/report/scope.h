/* What a report is about: its configurations, targets and units. web/app/data.js has the types. */
#ifndef REPORT_SCOPE_H
#define REPORT_SCOPE_H

#include "front/report/tally.h"

/* Returns the configurations, each with what has changed since it was recorded. */
json_t *scope_configs(const struct selection *selection);
/* Returns the targets. answered tells, for each unit, whether it gave a trace. */
json_t *scope_targets(const struct groups *groups, const bool *answered);
/* Returns the units. */
json_t *scope_units(const struct selection *selection, const struct tally *tally,
                    const bool *answered);

#endif
