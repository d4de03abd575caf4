/* The tools that turn objects into other objects, archives and images. Each takes the shim and
 * its words, with response files read in, and returns the exit status. A command line that is not
 * understood runs for real, and the hook forces what it opens. */
#ifndef SHIM_BINUTILS_H
#define SHIM_BINUTILS_H

#include "inject/shim/shim.h"

/* ld, or with assembles as. */
int binutils_link(const struct shim *shim, const struct strvec *words, bool assembles);
/* SDCC's linker, or with assembles its assembler. Their output is known by its suffix. */
int binutils_positional(const struct shim *shim, const struct strvec *words, bool assembles);
/* ar. */
int binutils_archive(const struct shim *shim, const struct strvec *words);
/* strip and ranlib. */
int binutils_strip(const struct shim *shim, const struct strvec *words);
/* objcopy. */
int binutils_objcopy(const struct shim *shim, const struct strvec *words);
/* packihx and makebin, which give an image another form. */
int binutils_convert(const struct shim *shim, const struct strvec *words);
/* A tool that rewrites its last argument. */
int binutils_edit(const struct shim *shim, const struct strvec *words);

#endif
