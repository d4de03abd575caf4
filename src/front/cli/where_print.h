/* The answer of `gmpp where`, which the commands that take a name in place of a file share. */
#ifndef CLI_WHERE_PRINT_H
#define CLI_WHERE_PRINT_H

#include "base/json.h"
#include "query/setters.h"
#include "query/where/usage.h"
#include "query/where/where.h"

/* Tells whether an operand is a name, and no file or place. */
bool where_is_name(const char *operand);
/* Finds a name's definitions. If it has none, says so with the nearest names, and exits with 1. */
struct where where_expect(const struct selection *selection, const char *glob);
/* Prints the definitions, as text or as JSON. */
void where_print(const struct selection *selection, const struct where *where, bool as_json);
/* The same for uses. */
void where_print_uses(const struct selection *selection, const struct usages *usages, bool as_json);
/* Returns leads as an array of objects with the keys file, line and text. */
json_t *where_leads_json(const struct setters *setters);

#endif
