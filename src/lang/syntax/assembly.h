/* Finds the labels in a text for the GNU assembler, and those that its macros make. */
#ifndef SYNTAX_ASSEMBLY_H
#define SYNTAX_ASSEMBLY_H

#include "lang/syntax/declared.h"

/* Returns the labels in some bytes, which are part of a terminated string. */
struct declarations assembly_labels(const char *text, size_t length);

#endif
