/* Finds out who would hear of a command's failure, by following its trail up through the shells,
 * scripts and makes that led to it. */
#ifndef PROBE_LISTENER_H
#define PROBE_LISTENER_H

#include "inject/probe/shell.h"
#include "inject/wire/line.h"
#include "inject/wire/session.h"

struct listeners {
    bool recipe;  /* a recipe tests its status, or that of a make which has its target as a goal */
    bool script;  /* a script does */
    bool afar;    /* its failure would not stop the build, though nothing near it tests that */
    bool unknown; /* it passes through a program or a text that cannot be followed */
    enum shell_output output; /* where the nearest shell sends its stdout */
};

/* Returns the listeners of this process, which belongs to that line. output is the file that it is
 * to make, or NULL. */
struct listeners listener_find(const struct session *session, const struct line *line,
                               const char *output);

#endif
