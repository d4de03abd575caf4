/* What `gmpp expand` says of one reading, as text and as JSON. Of a policy, only the depth counts.
 */
#ifndef CLI_EXPAND_PRINT_H
#define CLI_EXPAND_PRINT_H

#include "base/json.h"
#include "lang/macro/partial.h"
#include "query/account.h"

/* Returns each step of a short expansion, or an outline of a long one, and the result; to free. */
char *expand_text(struct account *account, const struct macro_policy *policy);
/* Returns an account as an object. */
json_t *expand_json(struct account *account, const struct macro_policy *policy);

#endif
