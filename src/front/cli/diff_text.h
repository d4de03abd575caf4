/* Lays out the answer of gmpp diff. */
#ifndef CLI_DIFF_TEXT_H
#define CLI_DIFF_TEXT_H

#include "front/cli/diagnostics.h"
#include "query/compare/difference.h"

#include <stdio.h>

/* Prints the unified diff. */
void diff_print_hunks(const struct difference *difference);
/* Prints a line for each target, and the changed lines that nothing compiles. is_narrowed tells
 * that some recorded boards may have been left out. */
void diff_print_stat(const struct difference *difference, bool is_narrowed);
/* Returns those lines, at their places in the tree now. */
struct diagnostics diff_diagnostics(const struct difference *difference);
/* Prints what no hunk shows: flags, units that came or went, and what was ignored. */
void diff_print_remarks(const struct difference *difference, FILE *out);

#endif
