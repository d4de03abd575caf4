/* The files that a compile writes beside its output: listings, coverage notes, stack sizes. */
#ifndef CC_SIDE_H
#define CC_SIDE_H

#include "lang/cc/compiler.h"

/* Appends the side files that compiling source may write, named from the current folder. False if
 * it asks for any whose name cannot be told beforehand, as -save-temps does. */
bool side_files(const struct compiler *compiler, const struct invocation *call,
                const struct argument *source, struct strvec *names);

#endif
