/* A *trace* is what one run of a preprocessor did: the macros that it defined, in the order of
 * events, and the branches that it took and the text that it gave in each reading of a file. */
#ifndef MACRO_TRACE_H
#define MACRO_TRACE_H

#include "base/strvec.h"
#include "lang/syntax/source.h"

/* These belong to whoever makes the trace. Nothing in lang/ looks into them. */
struct file;
struct part;
struct unit;

/* A definition as in struct macro. Traces share nearly all of theirs, so a process has each once.
 */
struct spelt_macro {
    const char *name, *parameters, *body;
    uint32_t id;
};

struct origin {
    enum { ORIGIN_FILE, ORIGIN_SYSTEM_FILE, ORIGIN_COMMAND_LINE, ORIGIN_BUILT_IN } kind;
    uint32_t line;
    const struct file *file; /* NULL unless it is in a recorded file */
    const char *name;        /* the file's short path, or a few words; lasts until exit */
};

extern const struct origin trace_built_in;

/* A #define or an #undef. A moment is a count of those that have happened. Its strings last until
 * exit, and two definitions are spelt alike exactly if their bodies have one address. */
struct macro {
    const char *name;
    const char *parameters; /* with the parentheses; "" if it has none */
    const char *body;       /* NULL if it was undefined */
    struct origin origin;
    uint32_t id;          /* the name's number, from 0 up, which is the same in every trace */
    bool computed;        /* like __LINE__, it has no one value */
    bool superseded;      /* its name changes again later */
    uint32_t previous;    /* the index of the name's previous change, or SOURCE_NONE */
    uint32_t depth, skip; /* how many such came before, and a short cut to an earlier one */
};

/* Some of the compiler's output, and the line of the file that it came from. */
struct piece {
    const char *text;
    uint32_t length, line;
};

/* A line of the compiler's output. */
struct printed {
    const char *text;
    uint32_t length;
    struct origin origin;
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
     * removing a conditional may change the program, since the unit's code uses __COUNTER__, or
     * since one comes just after the name of a function-like macro. */
    bool *taken;
    struct piece *pieces;
    size_t piece_count;
    struct stop *stops;
    size_t stop_count;
    uint32_t cut;        /* the line at which a fatal error stopped the compiler; 0 if none did */
    struct buf inserted; /* what came of a premise's insertion; its data is NULL if not reached */
};

/* The parts of one output, in order. {0} is an empty one. */
struct reel {
    struct part **parts;
    size_t count;
};

struct trace {
    const struct unit *unit;
    const char *compiler;           /* its path */
    const struct strvec *arguments; /* its command */
    struct dialect dialect;
    char *failure;                /* the compiler's messages, if it failed */
    struct inclusion *inclusions; /* in the order read; the first is the unit's source */
    size_t inclusion_count;
    const struct file **files; /* each that it entered, system headers too, once */
    size_t file_count;
    const struct file **embedded; /* if it has an #embed: the project's files that it only read */
    size_t embedded_count;
    struct macro *macros; /* in the order of events */
    uint32_t macro_count;
    uint32_t *latest; /* by a name's id: the index of its last change, plus one */
    size_t latest_count;
    struct printed *lines; /* only with TRACE_LINES */
    size_t line_count;
    /* If set, it is told of each call of trace_macro. */
    void (*on_lookup)(const char *name, size_t length, uint32_t moment, void *context);
    void *lookup_context;
    struct reel reel; /* holds the pieces' and the lines' text */
};

/* Returns the spelling of what follows "#define ", or else "#undef ", in a compiler's output. It
 * lasts until exit. */
const struct spelt_macro *spelling_of(const char *text, size_t length, bool defines);
/* Makes room in a new trace for that many changes, of the names that have an id by now. */
void trace_reserve(struct trace *trace, size_t changes);
/* Appends a change of a macro, for which there is room, and returns it. */
struct macro *trace_add_macro(struct trace *trace, const struct spelt_macro *spelling,
                              const struct origin *origin);
/* Returns a name's last change before a moment, or NULL. name need not be terminated. */
const struct macro *trace_macro(const struct trace *trace, const char *name, size_t length,
                                uint32_t moment);
/* Returns the moment at which a line is reached, or skipped. */
uint32_t trace_moment(const struct inclusion *inclusion, uint32_t line);
/* Tells whether an inclusion only met the guard of a file that was read at another time. */
bool trace_is_repeat(const struct trace *trace, const struct inclusion *inclusion);
/* Returns a place as "file:line", "command line" or "built in", to free. */
char *trace_origin_text(const struct origin *origin);

#endif
