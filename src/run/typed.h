/* The flags and files that a user types after `gmpp cc`, as a command for each source. */
#ifndef RUN_TYPED_H
#define RUN_TYPED_H

#include "run/direct.h"

struct typed {
    struct direct_command *commands;
    size_t count;
    struct strvec response_files; /* those that the words named */
};

/* Reads the words as $CC would take them or, if it is not NULL, a profile's compiler. Fatal if
 * they make no unit, or name a source that is not there. */
struct typed typed_read(const struct strvec *words, const char *profile);

#endif
