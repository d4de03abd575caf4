/* How a unit's compiler splits text. */
#ifndef TRACE_DIALECT_H
#define TRACE_DIALECT_H

#include "store/config.h"
#include "syntax/lex.h"

/* Returns the dialect that a unit's language and -std= imply. */
struct dialect dialect_of(const struct unit *unit);

#endif
