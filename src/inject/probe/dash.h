/* make forgives the failure of a recipe line that starts with a dash:
 *
 *     have-z: ; -$(CC) -o $@ z.c -lz
 *
 * It tells nobody of that dash, so the makefile's own text is searched for the line. */
#ifndef PROBE_DASH_H
#define PROBE_DASH_H

#include <stdbool.h>

/* Tells whether a makefile has such a line that runs a compiler or a linker and may expand to
 * command, in a rule that may be for target. */
bool dash_may_forgive(const char *makefile, const char *target, const char *command);

#endif
