/* What a shell would do if one of its commands failed. */
#ifndef PROBE_FATE_H
#define PROBE_FATE_H

#include "inject/probe/shell.h"

/* From the least heed paid to the most. */
enum fate {
    FATE_FATAL,   /* the shell would fail too:          cc || exit 1 */
    FATE_DROPPED, /* it would go on just the same:      cc; echo done */
    FATE_TESTED,  /* it would do something else:        cc || cc -O0 */
    FATE_UNKNOWN  /* the text does not tell */
};

/* A command that a shell has started. */
struct fate_question {
    const char *text;    /* the shell's */
    bool exits_on_error; /* the shell was started with -e */
    char *const *argv;
    const char *output; /* the file that the command is to make, as it spells it; or NULL */
};

/* Several commands of the text may be the one that was started. */
struct fate_answer {
    enum fate least, most;
    enum shell_output output; /* SHELL_TO_SHARED_FILE where they differ */
};

/* Finds the command in the text, and follows its failure. */
struct fate_answer fate_ask(const struct fate_question *question);

#endif
