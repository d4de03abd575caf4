/* Follows data through the build: from a recipe line to the files that it wrote, from those to the
 * lines that read them, and so on to a sink. */
#ifndef JUDGE_DATAFLOW_H
#define JUDGE_DATAFLOW_H

#include "run/judge/history.h"

/* All but the first need a history that has been judged. */
enum sinks {
    SINKS_FAILURES, /* a line that failed */
    SINKS_UNITS,    /* a unit's text or command, or make */
    SINKS_COMMANDS  /* those, a probe or a link; in this build, or in one after an edit */
};

struct dataflow {
    enum sinks sinks;
    struct map reaches;                /* from a file's path, or a line's number */
    size_t last_compile, last_command; /* the time of any line's last command, for SINKS_COMMANDS */
};

struct leak {
    const struct note *cause; /* NULL if nothing leaked */
    const char *path;         /* what a unit or make read, or a unit's object */
};

/* Works out what can reach those sinks. */
struct dataflow dataflow_trace(const struct history *history, enum sinks sinks);
/* Returns the path of a sink that can depend on what a line learnt at that time, or NULL. */
const char *dataflow_from_line(const struct dataflow *flow, int64_t line, size_t time);
/* Likewise for what was written to a file at that time. */
const char *dataflow_from_file(const struct dataflow *flow, const char *path, size_t time);
/* With SINKS_COMMANDS, tells whether what a line learnt at a note can have a say. */
bool dataflow_heeds(const struct dataflow *flow, const struct note *note);
/* Frees what dataflow_trace made. */
void dataflow_free(struct dataflow *flow);
/* Looks for a way from the line of any note of that kind to one of those sinks. */
struct leak dataflow_find(const struct history *history, enum entry_kind kind, enum sinks sinks);

#endif
