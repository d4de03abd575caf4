/* The languages that a compiler driver takes, by -x name and by file suffix. */
#ifndef CC_LANGUAGE_H
#define CC_LANGUAGE_H

#include <stdbool.h>

struct language {
    const char *name;     /* as -x spells it */
    const char *suffixes; /* separated by spaces */
    /* The -x name of its preprocessed text; NULL if compiling it makes no unit. */
    const char *preprocessed;
    enum { LANGUAGE_CODE, LANGUAGE_HEADER, LANGUAGE_FOREIGN } kind;
};

/* Returns the language of that -x name; a foreign one for any name that is not known. */
const struct language *language_named(const char *name);
/* Returns the language that a file's suffix implies, or NULL for an input to the linker. */
const struct language *language_of_file(const char *path);
/* Tells whether a file's suffix is that of a source whose compile is a unit. */
bool language_is_source(const char *path);
/* Tells whether it is one that builds give to a compile's output. */
bool language_is_object(const char *path);

#endif
