/* The recipe line, or $(shell) command, that a process belongs to. The hook describes it when make
 * starts it, and it is handed down in the environment. */
#ifndef WIRE_LINE_H
#define WIRE_LINE_H

#include <limits.h>
#include <stdint.h>

#define LINE_VARIABLE "GMPP_LINE"
#define TARGET_VARIABLE "GMPP_TARGET" /* $@, which mk/inject.mk exports */

enum line_flag {
    LINE_SHELL = 1,   /* make takes its output as text, or is itself under such a line */
    LINE_HEARD = 2,   /* its stdout does not go to the log, but to a file or a program */
    LINE_PASSIVE = 4, /* the process is part of a tool that the shim runs: nothing is caught */
    LINE_COPIES = 8,  /* the process may copy placeholders as they are */
    LINE_NOTED =
        16, /* its words do not tell what it reads, so it runs at once, and that is noted */
};

struct line {
    int64_t id;
    unsigned flags;
    uint64_t output, errors; /* the inodes of the stdout and stderr that it was started with */
    int64_t command;         /* the one that this process is or came from; see wire/trail.h */
    const char *target;      /* absolute; empty if there is none */
};

enum { LINE_BYTES = PATH_MAX + 160 };

/* Reads the variable's value, which may be NULL. The target points into it. Inodes of 0 become
 * this process's own: under make -O or Ninja, only a line's first process can know them. */
struct line line_parse(const char *value);
/* Writes NAME=VALUE into LINE_BYTES of room. */
void line_format(const struct line *line, char *setting);
/* Returns the inode behind a descriptor, or 0. */
uint64_t line_inode(int fd);

#endif
