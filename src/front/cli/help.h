/* The files of src/front/cli/help, embedded at build time. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

/* Prints a command's help; for any other name, the program's. A line "Shared options: NAME..."
 * stands for the lines of shared.txt that have those names. */
void help_print(const char *command, FILE *out);

#endif
