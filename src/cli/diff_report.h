/* The ways in which gmpp diff prints what it found. */
#ifndef CLI_DIFF_REPORT_H
#define CLI_DIFF_REPORT_H

#include "query/impact.h"
#include "query/untested.h"

#include <stdio.h>

struct diff_report {
    const char *labels[2];
    bool is_patch;    /* the sides are before and after, for perhaps many configurations */
    bool is_complete; /* every build that was compared gave all its units */
    struct comparison comparison;
    struct changes changes;
    struct hunks hunks;
    struct impact impact;
    struct untested untested;
};

/* Prints the unified diff. */
void diff_print_hunks(const struct diff_report *report);
/* Prints a line for each target, and the changed lines that nothing compiles. */
void diff_print_stat(const struct diff_report *report);
/* Prints what no hunk shows: flags, units that came or went, and what was ignored. */
void diff_print_remarks(const struct diff_report *report, FILE *out);
/* Prints all of those as one JSON object. */
void diff_print_json(const struct diff_report *report);
/* Returns the names of the units of some pairs, sorted. */
struct strvec diff_unit_names(const struct diff_report *report, const size_t *pairs, size_t count);
/* Returns the labels of some rows. */
struct strvec diff_row_labels(const struct diff_report *report, const struct indices *rows);

#endif
