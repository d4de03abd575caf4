/* A word of a shell's text, as far as it can be known without running the shell. Its quotes are
 * taken out, and each expansion or glob in it is a gap. So `$cc "-O$((n))" *.c` has the words
 * <cc>, -O<> and <>.c, where < and > stand for WORD_GAP and WORD_GAP_END. */
#ifndef PROBE_WORD_H
#define PROBE_WORD_H

#include <stdbool.h>
#include <stddef.h>

#define WORD_GAP "\1"
#define WORD_GAP_END "\2"

/* Tells whether some filling of a pattern's gaps gives text. Spaces count in neither. */
bool word_may_be(const char *pattern, const char *text);
/* Tells whether a word is the value of the variable whose name is that many bytes, and no more. */
bool word_is_variable(const char *word, const char *name, size_t length);
/* Tells whether a word has anything but gaps. */
bool word_has_text(const char *word);

#endif
