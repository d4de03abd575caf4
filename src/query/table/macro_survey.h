/* Fills a table of macros for a selection, from its traces or from the last such answer. */
#ifndef TABLE_MACRO_SURVEY_H
#define TABLE_MACRO_SURVEY_H

#include "query/table/macros.h"

/* Makes a table that has at least the macros that fit the globs, which must outlast it; an empty
 * list asks for all. False if some unit did not answer. */
bool macro_survey(struct macro_table *table, const struct selection *selection,
                  const struct strvec *globs, bool with_values);

#endif
