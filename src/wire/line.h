/* The recipe line, or $(shell) command, that a process belongs to. The hook describes it when make
 * starts it, and it is handed down in the environment. */
#ifndef WIRE_LINE_H
#define WIRE_LINE_H

#include <limits.h>
#include <stdint.h>

#define LINE_VARIABLE "GMPP_LINE"
#define TARGET_VARIABLE "GMPP_TARGET" /* $@, which mk/inject.mk exports */

enum line_flag {
    LINE_SHELL = 1,     /* make takes its output as text, or is itself under such a line */
    LINE_TESTS = 2,     /* it looks at some command's status */
    LINE_FORGIVES = 4,  /* it goes on another way when a command fails */
    LINE_REDIRECTS = 8, /* it writes a file with > */
    LINE_SCRIPT = 16,   /* the process is below a program whose text we have not seen */
    LINE_PASSIVE = 32   /* the process is part of a tool that the shim runs: nothing is caught */
};

struct line {
    int64_t id;
    unsigned flags;
    uint64_t errors;    /* the inode of make's own stderr */
    const char *target; /* absolute; empty if there is none */
};

enum { LINE_BYTES = PATH_MAX + 100 };

/* Reads the variable's value, which may be NULL. The target points into it. */
struct line line_parse(const char *value);
/* Writes NAME=VALUE into LINE_BYTES of room. */
void line_format(const struct line *line, char *setting);
/* Returns the flags that a shell command's text calls for. */
unsigned line_flags_of(const char *text);
/* Returns the inode behind a descriptor, or 0. */
uint64_t line_inode(int fd);

#endif
