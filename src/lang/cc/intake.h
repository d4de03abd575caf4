/* The files that assembly and linker scripts take in, and what of their own text counts. */
#ifndef CC_INTAKE_H
#define CC_INTAKE_H

#include "base/buf.h"
#include "base/strvec.h"

/* Appends the operand of each .include, and of each .incbin, in assembly or, with is_c, in the
 * string literals of C. It may hold a macro's parameter, as in "fonts/\name". text must be
 * terminated. */
void intake_directives(const char *text, size_t length, bool is_c, struct strvec *included,
                       struct strvec *embedded);
/* Tells whether such a text, or some whole lines of one, may have such an operand. */
bool intake_is_likely(const char *text, size_t length);
/* Appends each different word of a text that could be a file's name. */
void intake_words(const char *text, struct strvec *words);
/* Returns assembly or a linker script without the comments and spacing that surely mean nothing, to
 * free. */
char *intake_plain(const char *text, bool is_assembly);

#endif
