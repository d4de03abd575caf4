/* Sources in the character set that -finput-charset names. Most sets, such as Latin-1, are ASCII
 * wherever a preprocessor looks, and their bytes are left alone. Some are not: in Shift-JIS, the
 * second byte of a character may be that of a backslash. Those texts are read as UTF-8. */
#ifndef SYNTAX_CHARSET_H
#define SYNTAX_CHARSET_H

#include "base/buf.h"
#include "base/strvec.h"

/* Returns the character set that a command names, or "". It points into the command. */
const char *charset_of(const struct strvec *command);
/* Converts text to UTF-8 if its bytes would mislead a lexer, and tells whether it did. */
bool charset_make_readable(struct buf *text, const char *charset);
/* Converts text from UTF-8 to a set, which may be NULL or "" for none. */
void charset_restore(struct buf *text, const char *charset);

#endif
