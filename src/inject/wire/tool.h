/* The programs that the shim stands in for, known by their names. */
#ifndef WIRE_TOOL_H
#define WIRE_TOOL_H

#include "inject/wire/session.h"

enum tool_kind {
    TOOL_NONE,
    TOOL_COMPILER,
    TOOL_LAUNCHER, /* runs the compiler that it is given, perhaps elsewhere */
    TOOL_COPY,
    TOOL_STAMP,  /* tells of the commit, the time or the machine */
    TOOL_EDITOR, /* rewrites the object that is its last argument */
    /* Those from here on come with a cross compiler, under its prefix. */
    TOOL_ASSEMBLER,
    TOOL_LINKER,
    TOOL_POSITIONAL_ASSEMBLER, /* these two have no -o for their output */
    TOOL_POSITIONAL_LINKER,
    TOOL_CONVERTER, /* gives an image another form */
    TOOL_ARCHIVER,
    TOOL_STRIP, /* rewrites each of its operands */
    TOOL_OBJCOPY,
    TOOL_INSPECTOR,
    TOOL_PREPROCESSOR
};

struct tool {
    enum tool_kind kind;
    const struct named_compiler *named; /* the compiler that it is or comes with, or NULL */
};

/* Tells what the program at path is. Cross prefixes and version suffixes are seen through. */
struct tool tool_identify(const struct session *session, const char *path);
/* Tells whether a profile can stand in for that program, so that it need not exist. */
bool tool_has_profile(const struct session *session, const char *path);

#endif
