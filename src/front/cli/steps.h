/* Prints the steps of an account. */
#ifndef CLI_STEPS_H
#define CLI_STEPS_H

#include "lang/macro/partial.h"
#include "query/account.h"

/* Appends each step of a short expansion, or an outline of a long one, and then the result. Of the
 * policy only the depth counts: it asks for an outline of that many levels, with nothing cut. */
void steps_describe(struct buf *out, struct account *account, const struct macro_policy *policy);

#endif
