/* Makes a trace from the parts of a compiler's output, whether they are new or stored. */
#ifndef TRACE_ASSEMBLE_H
#define TRACE_ASSEMBLE_H

#include "query/trace/filemap.h"

/* A #line whose number is a macro's, and what that came to. */
struct numbered {
    const struct file *file;
    const struct source *source;
    uint32_t directive, number;
};

/* A live #pragma GCC target, optimize, pop_options or reset_options in one of the project's files.
 */
struct option_pragma {
    const struct file *file;
    uint32_t line;
};

/* What a new output tells besides the trace. Each array is the caller's to free. */
struct remarks {
    struct numbered *numbered;
    size_t numbered_count;
    struct option_pragma *pragmas;
    size_t pragma_count;
    const struct file *unmarked; /* one whose branches left no marks, or NULL */
};

/* Tells whether a file's branches are traced: it is the project's, or it is system_file. */
bool assemble_traces(const struct config *config, const struct file *file, const char *system_file);
/* Fills in a trace that has its unit, dialect, reel and failure. needs is as in struct premise, and
 * remarks may be NULL. Returns NULL, or a message to free. */
char *assemble_trace(struct trace *trace, struct filemap *filemap, const char *system_file,
                     unsigned needs, struct remarks *remarks);

#endif
