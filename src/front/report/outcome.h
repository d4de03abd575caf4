/* An *outcome* is all that `why` and `expand` know of one reading of a file, for every line at
 * once, as items of a pool. web/app/sheet.js has their types. */
#ifndef REPORT_OUTCOME_H
#define REPORT_OUTCOME_H

#include "front/report/encode.h"
#include "front/report/pool.h"

/* Works out an inclusion's outcome, and appends it as pool_drain does. The last item has all the
 * others below it. */
void outcome_write(const struct trace *trace, const struct inclusion *inclusion, struct buf *out);
/* Adds the conditions around an inclusion's #include to a pool, and returns their numbers. */
json_t *outcome_entry(const struct trace *trace, const struct inclusion *inclusion,
                      struct pool *pool);
/* Returns the name, as JSON, if an item of a pool is a macro that was used; or else NULL. */
json_t *outcome_macro_name(const char *item);

#endif
