/* Writes a session's fields, before the build's processes share it. */
#ifndef JOURNAL_FILL_H
#define JOURNAL_FILL_H

#include "inject/wire/session.h"

/* Copies text into one of a session's fields; fatal if it is too long. */
void fill_field(char *field, size_t size, const char *text);
#define FILL_FIELD(field, text) fill_field(field, sizeof(field), text)
/* Sets the session's launch, and its start if it has none. What is written from now on counts as
 * the build's. */
void fill_start(struct session *session);

#endif
