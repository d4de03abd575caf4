/* The answer of `gmpp diff`, as text. */
#ifndef CLI_DIFF_PRINT_H
#define CLI_DIFF_PRINT_H

#include "query/compare/difference.h"

#include <stdio.h>

/* Prints the hunks as a unified diff. */
void diff_print_hunks(const struct difference *difference);
/* Prints a line for each target, and the changed lines that nothing compiles. is_narrowed tells
 * that some recorded boards may have been left out. */
void diff_print_stat(const struct difference *difference, bool is_narrowed);
/* Prints what no hunk shows: flags, units that came or went, and what was ignored. */
void diff_print_remarks(const struct difference *difference, FILE *out);

#endif
