/* How a unit's compiler splits text. */
#ifndef TRACE_DIALECT_H
#define TRACE_DIALECT_H

#include "lang/syntax/lex.h"
#include "record/config.h"

/* Returns the dialect of a unit's trace, or plain C's if its compiler cannot be asked. */
struct dialect dialect_of(const struct unit *unit);

#endif
