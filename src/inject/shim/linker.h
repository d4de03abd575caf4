/* The linker's options, given to ld itself or through a compiler driver. */
#ifndef SHIM_LINKER_H
#define SHIM_LINKER_H

#include "inject/shim/step.h"
#include "lang/cc/family.h"

/* Tells whether an operand is a library's name, which the linker seeks in its folders. */
bool linker_seeks(const struct family *family, const char *word);
/* Reads the step's argv, with no source left in it, for the libraries that -l names, the files
 * inside -Wl, side files, and the kind of the result. Adds them to the step. */
void linker_scan(struct step *step, const struct family *family);
/* Asks a compiler driver for the linker's command, if it may add files or folders of the project's
 * to the step's own words. */
void linker_ask_driver(const struct shim *shim, struct step *step);

#endif
