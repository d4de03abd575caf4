/* Command lines held as text: response files, and the "command" of a compilation database. */
#ifndef CC_WORDS_H
#define CC_WORDS_H

#include "base/strvec.h"

enum words_syntax {
    WORDS_RESPONSE, /* a backslash always quotes the next byte */
    WORDS_SHELL,    /* POSIX quoting, with no expansion */
    WORDS_DATABASE  /* the same, but an apostrophe is an ordinary byte */
};

/* Appends the words of text; false if a quote is left open. */
bool words_split(struct strvec *words, const char *text, enum words_syntax syntax);
/* Tells whether a shell takes a word before a command as NAME=VALUE. */
bool words_is_assignment(const char *word);
/* Appends argv with each readable @file replaced by its words, as GNU's tools do, and lists those
 * files in files, which must be empty. Fatal past 2,000, which is GCC's limit and the sign of one
 * that names itself. */
void words_expand(struct strvec *words, char *const *argv, struct strvec *files);
/* If argv is too long to be sure of exec, moves all but its first word into a response file. */
void words_fit(struct strvec *argv, const char *response_path);

#endif
