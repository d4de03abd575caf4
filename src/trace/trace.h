/* What one pass of a unit's compiler tells about all of the unit's files. */
#ifndef TRACE_TRACE_H
#define TRACE_TRACE_H

#include "base/map.h"
#include "store/config.h"
#include "syntax/source.h"

struct origin {
    enum { ORIGIN_FILE, ORIGIN_SYSTEM_FILE, ORIGIN_COMMAND_LINE, ORIGIN_BUILT_IN } kind;
    uint32_t line;
    const struct file *file; /* NULL unless it is in a recorded file */
    const char *name;        /* the file's short path, or a few words; lasts until exit */
};

/* A #define or an #undef. A moment is a count of those that have happened. */
struct macro {
    const char *name;
    const char *parameters; /* with the parentheses; "" if it has none */
    const char *body;       /* NULL if it was undefined */
    struct origin origin;
    bool computed;     /* like __LINE__, it has no one value */
    bool superseded;   /* its name changes again later */
    uint32_t previous; /* the index of the name's previous change, or SOURCE_NONE */
};

/* Some of the compiler's output, and the line of the file that it came from. */
struct piece {
    const char *text;
    uint32_t length, line;
};

/* From that line on, it is that moment. */
struct stop {
    uint32_t line, moment;
};

/* One reading of one of the project's files. A file may be read several times. */
struct inclusion {
    const struct file *file;
    const char *name; /* its short path; lasts until exit, as source does */
    const struct source *source;
    uint32_t parent;    /* the inclusion that holds its #include, or SOURCE_NONE */
    struct origin from; /* where that #include is */
    /* For each directive: its branch was taken or, for an #endif, none was. One more at the end:
     * the unit's code uses __COUNTER__, so a condition that advances it has an effect. */
    bool *taken;
    struct piece *pieces;
    size_t piece_count;
    struct stop *stops;
    size_t stop_count;
};

struct trace {
    const struct unit *unit;
    struct dialect dialect;
    struct buf output;            /* holds the macros' and the pieces' text */
    struct inclusion *inclusions; /* in the order read; the first is the unit's source */
    size_t inclusion_count;
    struct macro *macros; /* in the order of events */
    uint32_t macro_count;
    uint32_t *slots; /* a hash table of each name's last change, as its index plus one */
    size_t slot_count;
};

/* Appends a change of a macro. */
void trace_add_macro(struct trace *trace, struct macro macro);
/* Returns a name's last change before a moment, or NULL. name need not be terminated. */
const struct macro *trace_macro(const struct trace *trace, const char *name, size_t length,
                                uint32_t moment);
/* Returns the moment at which a line is reached, or skipped. */
uint32_t trace_moment(const struct inclusion *inclusion, uint32_t line);
/* Tells whether an inclusion only met the guard of a file that was read at another time. */
bool trace_is_repeat(const struct trace *trace, const struct inclusion *inclusion);
/* Returns a place as "file:line", "command line" or "built in", to free. */
char *trace_origin_text(const struct origin *origin);
/* Frees a trace. */
void trace_free(struct trace *trace);

#endif
