/* Reads the lines that a compiler prints for -E. */
#ifndef SYNTAX_OUTPUT_H
#define SYNTAX_OUTPUT_H

#include "base/buf.h"
#include "lang/syntax/lex.h"

enum output_kind { OUTPUT_TEXT, OUTPUT_MARKER, OUTPUT_DEFINE, OUTPUT_UNDEF };

struct output_line {
    enum output_kind kind;
    const char *text; /* a raw string may take it over several lines */
    size_t length;
    uint32_t number;             /* its line in the file that the last marker named */
    bool enters, leaves, system; /* a marker's flags */
};

struct output {
    const char *at, *end;
    struct dialect dialect;
    uint32_t number;
    struct buf name; /* the file that the last marker named */
};

/* Starts on a compiler's output. */
struct output output_start(const struct buf *text, struct dialect dialect);
/* Reads the next line; false, having freed the name, after the last. */
bool output_next(struct output *output, struct output_line *line);
/* Tells whether a marker's name is a file's, and not such as <built-in>. */
bool output_names_file(const char *name);
/* Returns the first marker after the line at `at` that enters or leaves a file, or that goes over
 * to <built-in> or <command-line>; or end. */
const char *output_next_change(const char *at, const char *end);
/* Calls visit with the name of each file that the markers in a terminated text enter, in order. */
void output_entered(const char *text, size_t length,
                    void (*visit)(const char *name, bool system, void *context), void *context);
/* Returns a text less its line markers and its spacing, to free. */
char *output_code(const struct buf *text);

#endif
