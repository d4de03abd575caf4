/* What one run of a unit's compiler tells about all of the unit's files. The types are in
 * lang/macro/trace.h. */
#ifndef TRACE_TRACE_H
#define TRACE_TRACE_H

#include "base/map.h"
#include "lang/macro/trace.h"
#include "record/config.h"
#include "record/store.h"

/* The parts of a trace. One that is not needed is left empty, which saves time. */
enum {
    TRACE_BRANCHES = 1, /* the inclusions, with their branches */
    TRACE_MACROS = 2,   /* the macros and, with TRACE_BRANCHES, the stops */
    TRACE_PIECES = 4,   /* with TRACE_BRANCHES, each inclusion's pieces */
    TRACE_LINES = 8,    /* all the text, the system headers' too */
    TRACE_USUAL = TRACE_BRANCHES | TRACE_MACROS | TRACE_PIECES
};

/* Frees a trace that a survey has handed over. */
void trace_free(struct trace *trace);

#endif
