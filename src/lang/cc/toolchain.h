/* The headers of a compiler that cannot run. They are all that its stand-in takes from it. */
#ifndef CC_TOOLCHAIN_H
#define CC_TOOLCHAIN_H

#include "lang/cc/compiler.h"

/* Returns the folder of the replaced compiler's stddef.h and the like, to free; or NULL. */
char *toolchain_include(const struct compiler *compiler);
/* Appends options that give GNU cpp the header folders which that compiler would search. */
void toolchain_add_headers(const struct compiler *compiler, const struct invocation *call,
                           struct strvec *argv);

#endif
