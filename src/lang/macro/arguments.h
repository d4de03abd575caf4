/* Parts a call into its arguments. */
#ifndef MACRO_ARGUMENTS_H
#define MACRO_ARGUMENTS_H

#include "lang/macro/definition.h"
#include "lang/macro/expansion.h"

/* Gives a step, whose call has been collected, an argument for each parameter. The expansion is
 * refused if the call has too many or too few. */
void arguments_split(const struct trace *trace, const struct definition *definition,
                     struct macro_step *step, struct macro_expansion *expansion);

#endif
