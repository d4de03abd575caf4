/* The files of src/front/cli/help, embedded at build time. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

/* Returns a command's help; for any other name, the program's. */
const char *help_text(const char *wanted);

#endif
